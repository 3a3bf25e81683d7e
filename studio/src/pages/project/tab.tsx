import { type ComponentProps, useId } from 'react';
import { Label } from '@/components/ui/label';
import { field, styled } from '@/components/ui/styled';
import { cn } from '@/lib/utils';
import type { Output } from '../../api/operations.ts';

export type TabProps = { project: Output<'get_project'>['project'] };

export const Toolbar = styled('div', 'flex min-h-12 shrink-0 flex-wrap items-center gap-1.5 border-b px-3 py-1.5');

export const Panel = styled('div', 'rounded-xl border bg-card p-4 shadow-xs sm:p-5');

/** One choice in a tab's side list. The chosen one has `aria-current`. */
export const Choice = styled(
  'button',
  'flex w-full items-center gap-2 rounded-md px-2 py-1.5 text-left text-sm hover:bg-muted focus-visible:-outline-offset-2 aria-[current=true]:bg-accent aria-[current=true]:text-accent-foreground [&>svg]:size-4 [&>svg]:shrink-0',
);

type ChoiceFieldProps = ComponentProps<'select'> & { label: string; choices: [value: string, text: string][] };

export function ChoiceField({ label, choices, ...select }: ChoiceFieldProps) {
  const id = useId();
  return (
    <div className="space-y-1.5">
      <Label htmlFor={id}>{label}</Label>
      <select id={id} className={cn(field, 'h-10')} {...select}>
        {choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export const counted = (count: number, noun: string) => `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
