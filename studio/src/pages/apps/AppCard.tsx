import { Link } from 'react-router';
import type { Output } from '../../api/operations.ts';
import { Status } from '../../components/Notice.tsx';
import { Time } from '../../components/Time.tsx';
import { AppMenu } from './AppMenu.tsx';

/** Until a browser has seen the app, its initial on a colour of its own tells it from the others. */
function Initial({ id, name }: { id: string; name: string }) {
  const hue = Number.parseInt(id.slice(0, 4), 16) % 360;
  const [first] = new Intl.Segmenter().segment(name);
  return (
    <div
      aria-hidden
      className="grid size-full place-items-center text-5xl font-semibold text-foreground/60 uppercase"
      style={{
        background: `linear-gradient(135deg, oklch(0.7 0.12 ${hue} / 0.25), oklch(0.7 0.12 ${hue + 50} / 0.08))`,
      }}
    >
      {first?.segment}
    </div>
  );
}

export function AppCard({ id, name, url, updatedAt, thumbnailUrl }: Output<'list_projects'>['projects'][number]) {
  return (
    <li className="relative min-w-0 rounded-xl border bg-card shadow-xs outline-offset-2 outline-ring transition-shadow hover:shadow-md has-[a:focus-visible]:outline-2">
      <div className="aspect-[2/1] overflow-hidden rounded-t-[inherit] border-b sm:aspect-[16/10]">
        {thumbnailUrl ? (
          <img src={thumbnailUrl} alt="" loading="lazy" className="size-full object-cover object-top" />
        ) : (
          <Initial id={id} name={name} />
        )}
      </div>
      <div className="flex items-center gap-2 py-3 pr-2 pl-4">
        <div className="min-w-0 flex-1">
          <Link
            to={`/projects/${id}`}
            title={name}
            className="block truncate font-medium outline-none after:absolute after:inset-0"
          >
            <bdi>{name}</bdi>
          </Link>
          <p className="text-xs text-muted-foreground">
            Changed <Time at={updatedAt} />
          </p>
        </div>
        {url && <Status tone="success">Live</Status>}
        <AppMenu id={id} name={name} />
      </div>
    </li>
  );
}
