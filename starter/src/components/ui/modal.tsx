import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';
import { Button } from './button';

export type ModalProps = ComponentProps<typeof Primitive.Content> & { showCloseButton?: boolean };

/** The backdrop, panel and close button that dialogs and sheets share. */
export function Modal({ showCloseButton = true, className, children, ...props }: ModalProps) {
  return (
    <Primitive.Portal>
      <Primitive.Overlay className="fixed inset-0 z-50 bg-black/50 transition-opacity starting:opacity-0" />
      <Primitive.Content
        className={cn(
          'fixed z-50 gap-4 overflow-y-auto bg-popover p-6 text-popover-foreground shadow-2xl outline-none motion-safe:transition motion-safe:duration-200',
          className,
        )}
        {...props}
      >
        {children}
        {showCloseButton && (
          <Primitive.Close asChild>
            <Button variant="ghost" size="icon" aria-label="Close" className="absolute top-3 right-3">
              <X />
            </Button>
          </Primitive.Close>
        )}
      </Primitive.Content>
    </Primitive.Portal>
  );
}
