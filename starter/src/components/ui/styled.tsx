import { type ComponentProps, createElement, type ElementType } from 'react';
import { cn } from '@/lib/utils';

/** Gives a tag or component default classes, which a caller's `className` can override. */
export function styled<Base extends ElementType>(base: Base, classes: string) {
  return function Styled(props: ComponentProps<Base>) {
    return createElement(base, { ...props, className: cn(classes, props.className) });
  };
}

export const whenDisabled = 'disabled:cursor-not-allowed disabled:opacity-50';

// `_` is a space. Without it, an icon's own class, such as lucide-trash-2, would count as a height.
export const iconSize = "[&_svg]:shrink-0 [&_svg:not([class*='size-'],[class^='h-'],[class*='_h-'])]:size-4";

// Phones zoom in on a field whose text is under 16px, hence `text-base` below `md`.
export const field = `w-full min-w-0 rounded-md border border-input bg-card px-3 py-2 text-base placeholder:text-muted-foreground focus-visible:-outline-offset-1 aria-invalid:border-destructive aria-invalid:outline-destructive md:text-sm ${whenDisabled}`;

export const menu =
  'z-50 max-h-(--radix-popper-available-height) min-w-36 overflow-y-auto rounded-lg border bg-popover p-1 text-popover-foreground shadow-lg outline-none transition-opacity starting:opacity-0';

export const menuItem = `relative flex cursor-pointer items-center gap-2 rounded-sm p-2 text-sm outline-none select-none data-disabled:pointer-events-none data-disabled:opacity-50 data-highlighted:bg-accent data-highlighted:text-accent-foreground ${iconSize}`;

export const menuLabel = 'px-2 py-1.5 text-xs font-medium text-muted-foreground';

export const menuSeparator = '-mx-1 my-1 h-px bg-border';
