import { Separator as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';

export function Separator({ className, ...props }: ComponentProps<typeof Primitive.Root>) {
  const shape = props.orientation === 'vertical' ? 'min-h-4 w-px' : 'h-px w-full';
  return <Primitive.Root decorative className={cn('shrink-0 bg-border', shape, className)} {...props} />;
}
