import { type ReactNode, useId } from 'react';

type Props = { title: string; description?: ReactNode; action?: ReactNode; children: ReactNode };

function Heading({ description, action, children }: Omit<Props, 'title'>) {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow basis-64 space-y-1 wrap-anywhere">
        {children}
        {description && <p className="text-sm text-muted-foreground">{description}</p>}
      </div>
      {action}
    </div>
  );
}

export function Page({ title, children, ...heading }: Props) {
  return (
    <div className="mx-auto flex max-w-4xl flex-col gap-8 px-4 py-8 sm:px-6 sm:py-12">
      <title>{`${title} · Setherion`}</title>
      <Heading {...heading}>
        <h1 className="text-2xl font-semibold tracking-tight sm:text-3xl">{title}</h1>
      </Heading>
      {children}
    </div>
  );
}

export function Section({ title, children, ...heading }: Props) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex flex-col gap-3">
      <Heading {...heading}>
        <h2 id={id} className="text-lg font-semibold tracking-tight">
          {title}
        </h2>
      </Heading>
      {children}
    </section>
  );
}
