import { TriangleAlert, WandSparkles, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { limits } from '../../../../src/core/limits.ts';
import { IconButton } from './IconButton.tsx';
import type { Editing } from './use-editing.ts';

type Props = { title: string; prompt: string; editing: Editing; onDismiss?(): void; children: ReactNode };

/** Something wrong with the app, as list items, and a button that sends `prompt` to the model. */
export function Trouble({ title, prompt, editing, onDismiss, children }: Props) {
  const fix = () => editing.send({ prompt: [...prompt].slice(0, limits.instructionCharacters).join('') });
  return (
    <div role="alert" className="rounded-xl border border-destructive/40 bg-card p-3 text-sm shadow-sm">
      <div className="flex items-center gap-2">
        <TriangleAlert className="size-4 shrink-0 text-destructive" />
        <p className="flex-1 font-medium">{title}</p>
        {!editing.lacksModel && (
          <Button size="sm" className="h-8" disabled={!editing.canSend} onClick={fix}>
            <WandSparkles /> Fix this
          </Button>
        )}
        {onDismiss && (
          <IconButton label="Dismiss" onClick={onDismiss}>
            <X />
          </IconButton>
        )}
      </div>
      <ul
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
        tabIndex={0}
        className="mt-2 max-h-28 space-y-1 overflow-y-auto font-mono text-xs text-muted-foreground wrap-anywhere"
      >
        {children}
      </ul>
      {editing.lacksModel && <p className="mt-2 text-xs text-muted-foreground">Ask your assistant to fix it.</p>}
    </div>
  );
}
