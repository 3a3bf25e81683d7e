import { Link } from 'react-router';
import { cn } from '@/lib/utils';
import type { Output } from '../../api/operations.ts';
import logo from '../../logo.svg';
import { type Tab, tabAddress, tabs } from './addresses.ts';
import { PublishDialog } from './publish/PublishDialog.tsx';

type Props = { project: Output<'get_project'>['project']; current: Tab; isWide: boolean };

export function TopBar({ project, current, isWide }: Props) {
  return (
    <header className="grid shrink-0 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 max-lg:border-b max-lg:bg-card lg:grid-cols-[var(--chat)_1fr_auto] lg:gap-x-0">
      <div className="flex h-14 min-w-0 items-center gap-2.5 pl-4 lg:pr-4">
        <Link to="/" title="All apps" className="shrink-0 rounded-md">
          <img src={logo} alt="All apps" className="size-7" />
        </Link>
        <h1 className="truncate font-semibold tracking-tight">{project.name}</h1>
        <span className="shrink-0 rounded-full bg-secondary px-2 py-0.5 text-xs text-secondary-foreground">
          Version {project.version}
        </span>
      </div>
      <nav
        aria-label="Workspace"
        className="flex max-lg:order-last max-lg:col-span-2 max-lg:px-2 max-lg:pb-1.5 lg:gap-1"
      >
        {tabs
          .filter(({ tab }) => !isWide || tab !== 'chat')
          .map(({ tab, label, Icon }) => (
            <Link
              key={tab}
              to={tabAddress(project.id, tab)}
              aria-current={tab === current ? 'page' : undefined}
              className={cn(
                'flex items-center rounded-md font-medium text-muted-foreground transition-colors hover:text-foreground',
                'aria-[current]:bg-accent aria-[current]:text-accent-foreground',
                'max-lg:flex-1 max-lg:flex-col max-lg:gap-0.5 max-lg:py-1.5 max-lg:text-[11px] lg:h-8 lg:gap-1.5 lg:px-2.5 lg:text-sm',
              )}
            >
              <Icon className="size-4" /> {label}
            </Link>
          ))}
      </nav>
      <div className="pr-3">
        <PublishDialog project={project} />
      </div>
    </header>
  );
}
