import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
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
  trigger: ReactNode;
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
  const { trigger, confirm, destructive, action, input, reveal, children } = props;
  const [open, setOpen] = useState(false);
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
      <DialogTrigger asChild>{trigger}</DialogTrigger>
      <DialogContent className="grid-cols-1" onInteractOutside={(event) => secret && event.preventDefault()}>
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
