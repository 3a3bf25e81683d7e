import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { styled } from '@/components/ui/styled';

export const List = styled('ul', 'divide-y rounded-xl border bg-card shadow-xs');

export function IconTile({ icon: Icon }: { icon: LucideIcon }) {
  return (
    <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-accent text-accent-foreground">
      <Icon className="size-5" />
    </span>
  );
}

type RowProps = {
  icon: LucideIcon;
  title: ReactNode;
  badges?: ReactNode;
  details: ReactNode;
  children?: ReactNode;
};

export function Row({ icon, title, badges, details, children }: RowProps) {
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-3 p-4 sm:items-center">
      <IconTile icon={icon} />
      <div className="min-w-0 grow basis-52 space-y-0.5 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <bdi className="font-medium">{title}</bdi>
          {badges}
        </div>
        <div className="text-sm text-muted-foreground">{details}</div>
      </div>
      {children && <div className="flex flex-wrap gap-2 max-sm:ml-14">{children}</div>}
    </li>
  );
}

export function Empty({ icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }) {
  return (
    <div className="flex flex-col items-center rounded-xl border border-dashed border-input/50 px-6 py-10 text-center">
      <IconTile icon={icon} />
      <p className="mt-3 font-medium">{title}</p>
      <p className="mt-1 max-w-sm text-sm text-balance text-muted-foreground">{children}</p>
    </div>
  );
}
