import { cn } from '@/lib/utils';
import { Modal, type ModalProps } from './modal';
import { styled } from './styled';

export {
  Dialog as Sheet,
  DialogClose as SheetClose,
  DialogDescription as SheetDescription,
  DialogHeader as SheetHeader,
  DialogTitle as SheetTitle,
  DialogTrigger as SheetTrigger,
} from './dialog';

const sides = {
  top: 'inset-x-0 top-0 max-h-[85dvh] border-b starting:-translate-y-full',
  right: 'inset-y-0 right-0 w-5/6 border-l sm:max-w-sm starting:translate-x-full',
  bottom: 'inset-x-0 bottom-0 max-h-[85dvh] border-t starting:translate-y-full',
  left: 'inset-y-0 left-0 w-5/6 border-r sm:max-w-sm starting:-translate-x-full',
};

export function SheetContent({ side = 'right', className, ...props }: ModalProps & { side?: keyof typeof sides }) {
  return <Modal className={cn('flex max-w-full flex-col', sides[side], className)} {...props} />;
}

export const SheetFooter = styled('div', 'mt-auto flex flex-col gap-2');
