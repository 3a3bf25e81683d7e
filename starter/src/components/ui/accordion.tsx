import { ChevronDown } from 'lucide-react';
import { Accordion as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';
import { styled, whenDisabled } from './styled';

export const Accordion = Primitive.Root;
export const AccordionItem = styled(Primitive.Item, 'border-b');
export const AccordionContent = styled(Primitive.Content, 'pb-4 text-sm text-muted-foreground');

export function AccordionTrigger({ className, children, ...props }: ComponentProps<typeof Primitive.Trigger>) {
  return (
    <Primitive.Header>
      <Primitive.Trigger
        className={cn(
          'group flex w-full items-center gap-3 py-4 text-left font-medium hover:text-primary',
          whenDisabled,
          className,
        )}
        {...props}
      >
        {children}
        <ChevronDown className="ml-auto size-4 shrink-0 text-muted-foreground transition-transform group-data-[state=open]:rotate-180" />
      </Primitive.Trigger>
    </Primitive.Header>
  );
}
