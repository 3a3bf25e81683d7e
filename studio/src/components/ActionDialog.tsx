import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, type RefObject, useState } from 'react';
import { Button } from '@/components/ui/button';
import {
  Dialog,
  DialogClose,
  DialogContent,
  DialogDescription,
  DialogFooter,
  DialogHeader,
  DialogTitle,
  DialogTrigger,
} from '@/components/ui/dialog';
import { CopyLine } from './CopyLine.tsx';
import { Form, Submit, type Values } from './Form.tsx';

interface Props<Input, Output> {
  trigger?: ReactNode;
  /** In place of `trigger`, for a menu's item, which is gone once it is chosen. Focus goes back to `opener`. */
  menu?: { open: boolean; close(): void; opener: RefObject<HTMLElement | null> };
  title: string;
  description: ReactNode;
  confirm: string;
  destructive?: boolean;
  action: UseMutationResult<Output, Error, Input>;
  input(values: Values): Input;
  /** A secret in the result. The dialog stays open to show it, and forgets it on closing. */
  reveal?(output: Output): { title: string; description: string; label: string; text: string };
  children?: ReactNode;
}

/** Asks before one write. */
export function ActionDialog<Input, Output>(props: Props<Input, Output>) {
  const { trigger, menu, confirm, destructive, action, input, reveal, children } = props;
  const [triggered, setTriggered] = useState(false);
  const open = menu?.open ?? triggered;
  const setOpen = (next: boolean) => (menu && !next ? menu.close() : setTriggered(next));
  const secret = action.data && reveal?.(action.data);
  const { title, description } = secret ?? props;

  function onOpenChange(next: boolean) {
    if (action.isPending) return;
    setOpen(next);
    action.reset();
  }

  const close = (label: string) => (
    <DialogClose asChild>
      <Button type="button" variant="outline">
        {label}
      </Button>
    </DialogClose>
  );

  return (
    <Dialog open={open} onOpenChange={onOpenChange}>
      {trigger && <DialogTrigger asChild>{trigger}</DialogTrigger>}
      <DialogContent
        className="grid-cols-1"
        onCloseAutoFocus={() => menu?.opener.current?.focus()}
        onInteractOutside={(event) => secret && event.preventDefault()}
      >
        <DialogHeader className="wrap-anywhere">
          <DialogTitle>{title}</DialogTitle>
          <DialogDescription>{description}</DialogDescription>
        </DialogHeader>
        {secret ? (
          <>
            <CopyLine label={secret.label} text={secret.text} autoFocus />
            <DialogFooter>{close('Done')}</DialogFooter>
          </>
        ) : (
          <Form
            action={action}
            onSubmit={(values) => action.mutate(input(values), { onSuccess: () => setOpen(Boolean(reveal)) })}
            buttons={
              <DialogFooter>
                {close('Cancel')}
                <Submit action={action} variant={destructive ? 'destructive' : 'default'}>
                  {confirm}
                </Submit>
              </DialogFooter>
            }
          >
            {children}
          </Form>
        )}
      </DialogContent>
    </Dialog>
  );
}
