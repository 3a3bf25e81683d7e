import { Tooltip as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';

export const TooltipProvider = Primitive.Provider;
export const TooltipTrigger = Primitive.Trigger;

// Radix throws without a provider, so each tooltip brings its own.
export function Tooltip(props: ComponentProps<typeof Primitive.Root>) {
  return (
    <Primitive.Provider delayDuration={200}>
      <Primitive.Root {...props} />
    </Primitive.Provider>
  );
}

export function TooltipContent({ className, ...props }: ComponentProps<typeof Primitive.Content>) {
  return (
    <Primitive.Portal>
      <Primitive.Content
        sideOffset={6}
        collisionPadding={8}
        className={cn(
          'z-50 max-w-64 rounded-md bg-foreground px-3 py-1.5 text-xs text-background transition-opacity starting:opacity-0',
          className,
        )}
        {...props}
      />
    </Primitive.Portal>
  );
}
