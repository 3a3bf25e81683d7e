import { Progress as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';

export function Progress({ value, max = 100, className, ...props }: ComponentProps<typeof Primitive.Root>) {
  // An empty list gives 0 of 0, which is NaN; a passed goal gives more than `max`.
  const percent = Math.min(100, Math.max(0, ((value ?? 0) / max) * 100 || 0));
  return (
    <Primitive.Root
      value={percent}
      className={cn('h-2 w-full overflow-hidden rounded-full bg-secondary', className)}
      {...props}
    >
      <Primitive.Indicator
        className="h-full rounded-full bg-primary transition-[width]"
        style={{ width: `${percent}%` }}
      />
    </Primitive.Root>
  );
}
