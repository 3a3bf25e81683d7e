import { Check, ChevronRight, Circle } from 'lucide-react';
import { DropdownMenu as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';
import { menu, menuItem, menuLabel, menuSeparator, styled } from './styled';

export const DropdownMenu = Primitive.Root;
export const DropdownMenuTrigger = Primitive.Trigger;
export const DropdownMenuPortal = Primitive.Portal;
export const DropdownMenuGroup = Primitive.Group;
export const DropdownMenuRadioGroup = Primitive.RadioGroup;
export const DropdownMenuSub = Primitive.Sub;
export const DropdownMenuSubContent = styled(Primitive.SubContent, menu);
export const DropdownMenuLabel = styled(Primitive.Label, menuLabel);
export const DropdownMenuSeparator = styled(Primitive.Separator, menuSeparator);
export const DropdownMenuShortcut = styled('span', 'ml-auto pl-4 text-xs text-muted-foreground');

export function DropdownMenuContent({ className, ...props }: ComponentProps<typeof Primitive.Content>) {
  return (
    <Primitive.Portal>
      <Primitive.Content sideOffset={6} collisionPadding={8} className={cn(menu, className)} {...props} />
    </Primitive.Portal>
  );
}

type ItemProps = ComponentProps<typeof Primitive.Item> & { inset?: boolean; variant?: 'default' | 'destructive' };

export function DropdownMenuItem({ inset, variant, className, ...props }: ItemProps) {
  const tone = variant === 'destructive' && 'text-destructive data-highlighted:text-destructive';
  return <Primitive.Item className={cn(menuItem, inset && 'pl-8', tone, className)} {...props} />;
}

export function DropdownMenuCheckboxItem({
  className,
  children,
  ...props
}: ComponentProps<typeof Primitive.CheckboxItem>) {
  return (
    <Primitive.CheckboxItem className={cn(menuItem, 'pl-8', className)} {...props}>
      <Primitive.ItemIndicator className="absolute left-2">
        <Check />
      </Primitive.ItemIndicator>
      {children}
    </Primitive.CheckboxItem>
  );
}

export function DropdownMenuRadioItem({ className, children, ...props }: ComponentProps<typeof Primitive.RadioItem>) {
  return (
    <Primitive.RadioItem className={cn(menuItem, 'pl-8', className)} {...props}>
      <Primitive.ItemIndicator className="absolute left-2">
        <Circle className="scale-50 fill-current" />
      </Primitive.ItemIndicator>
      {children}
    </Primitive.RadioItem>
  );
}

export function DropdownMenuSubTrigger({ className, children, ...props }: ComponentProps<typeof Primitive.SubTrigger>) {
  return (
    <Primitive.SubTrigger className={cn(menuItem, 'data-[state=open]:bg-accent', className)} {...props}>
      {children}
      <ChevronRight className="ml-auto" />
    </Primitive.SubTrigger>
  );
}
