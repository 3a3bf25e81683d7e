import { Dialog as Primitive } from 'radix-ui';
import { Modal } from './modal';
import { styled } from './styled';

export const Dialog = Primitive.Root;
export const DialogTrigger = Primitive.Trigger;
export const DialogClose = Primitive.Close;
export const DialogContent = styled(
  Modal,
  'top-1/2 left-1/2 grid max-h-[90dvh] w-[calc(100%-2rem)] max-w-lg -translate-1/2 rounded-xl border starting:scale-95 starting:opacity-0',
);
export const DialogHeader = styled('div', 'flex flex-col gap-1.5 pr-8');
export const DialogTitle = styled(Primitive.Title, 'text-lg/tight font-semibold tracking-tight');
export const DialogDescription = styled(Primitive.Description, 'text-sm text-muted-foreground');
export const DialogFooter = styled('div', 'flex flex-col-reverse gap-2 pt-2 sm:flex-row sm:justify-end');
