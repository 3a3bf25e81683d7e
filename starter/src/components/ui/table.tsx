import type { ComponentProps } from 'react';
import { cn } from '@/lib/utils';
import { styled } from './styled';

/** A wide table scrolls by itself, so that the page still fits a phone. */
export function Table({ className, ...props }: ComponentProps<'table'>) {
  return (
    <div className="relative w-full overflow-x-auto">
      <table className={cn('w-full caption-bottom text-left text-sm tabular-nums', className)} {...props} />
    </div>
  );
}

export const TableHeader = styled('thead', 'border-b');
export const TableBody = styled('tbody', 'divide-y');
export const TableFooter = styled('tfoot', 'border-t font-medium');
export const TableRow = styled('tr', 'transition-colors hover:bg-muted/60 data-[state=selected]:bg-accent');
export const TableHead = styled('th', 'h-10 px-3 font-medium whitespace-nowrap text-muted-foreground');
export const TableCell = styled('td', 'p-3');
export const TableCaption = styled('caption', 'mt-3 text-center text-muted-foreground');
