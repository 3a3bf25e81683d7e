import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Brand } from '../components/Brand.tsx';

type Props = { title: string; description?: ReactNode; footer?: ReactNode; children: ReactNode };

/** One card in the middle of the screen, for pages that ask one thing. */
export function Doorway({ title, description, footer, children }: Props) {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-6 bg-radial-[40rem_28rem_at_50%_0%] from-accent to-background px-4 py-10">
      <title>{`${title} · Setherion`}</title>
      <Brand />
      <Card className="flex w-full max-w-md flex-col gap-6 p-6 shadow-lg shadow-primary/5 sm:p-8">
        <div className="space-y-1.5">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {description && <p className="text-sm text-muted-foreground wrap-anywhere">{description}</p>}
        </div>
        {children}
      </Card>
      {footer && (
        <p className="max-w-sm text-center text-sm text-balance text-muted-foreground wrap-anywhere">{footer}</p>
      )}
    </main>
  );
}
