import { ArrowUp, ImagePlus, Square, X } from 'lucide-react';
import { type SyntheticEvent, useEffect, useRef } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/lib/utils';
import { limits } from '../../../../../src/core/limits.ts';
import { base64In } from '../../../api/data-url.ts';
import { useWrite } from '../../../api/operations.ts';
import { Failure } from '../../../components/Notice.tsx';
import { sendOnEnter } from '../../../components/send-on-enter.ts';
import { IconButton } from '../IconButton.tsx';
import type { Editing, PointedElement } from '../use-editing.ts';
import { ElementChip, PictureList } from './Attachments.tsx';
import type { Pictures } from './use-pictures.ts';

type Props = {
  editing: Editing;
  attached: Pictures;
  text: string;
  setText(text: string | ((before: string) => string)): void;
  element?: PointedElement;
  clearElement(): void;
};

export function Composer({ editing, attached, text, setText, element, clearElement }: Props) {
  const cancel = useWrite('cancel_edit');
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const { running } = editing;
  const left = limits.instructionCharacters - [...text].length;
  const isReady = editing.canSend && text.trim() !== '';

  useEffect(() => {
    if (element) field.current?.focus();
  }, [element]);

  function send(event: SyntheticEvent) {
    event.preventDefault();
    if (!isReady) return;
    const pictures = attached.pictures.map(({ name, use, dataUrl }) => ({ name, use, content: base64In(dataUrl) }));
    editing.send({ prompt: text.trim(), pictures, element }, () => {
      // What was typed while it was on its way stays.
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
      attached.remove(attached.pictures);
      clearElement();
    });
  }

  return (
    <>
      <Failure error={attached.error ?? editing.refusal ?? (running ? cancel.error : null)} />
      <form
        onSubmit={send}
        className="space-y-1.5 rounded-2xl border bg-card p-2 shadow-sm has-[textarea:focus]:border-primary has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-primary"
      >
        {element && (
          <ElementChip element={element}>
            <IconButton label="Remove the selection" className="-mr-1.5 size-6 text-current" onClick={clearElement}>
              <X className="size-3.5" />
            </IconButton>
          </ElementChip>
        )}
        <PictureList {...attached} />
        <textarea
          ref={field}
          aria-label="Instruction"
          placeholder={element ? 'What should change here?' : 'Ask for a change, or ask a question…'}
          dir="auto"
          rows={2}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={sendOnEnter}
          onPaste={(event) => {
            // Text copied from a document comes with a picture of itself.
            const { files, types } = event.clipboardData;
            if (files.length === 0 || types.includes('text/rtf')) return;
            event.preventDefault();
            void attached.add([...files]);
          }}
          className="block field-sizing-content max-h-48 min-h-12 w-full resize-none px-2 py-1 outline-none placeholder:text-muted-foreground sm:text-sm"
        />
        <div className="flex items-center gap-2">
          <input
            ref={picker}
            type="file"
            accept="image/*"
            multiple
            hidden
            onChange={({ target }) => {
              void attached.add([...(target.files ?? [])]);
              target.value = '';
            }}
          />
          <IconButton label="Attach pictures" onClick={() => picker.current?.click()}>
            <ImagePlus />
          </IconButton>
          <span className={cn('ml-auto text-xs', left < 0 ? 'text-destructive' : 'text-muted-foreground')}>
            {left < 200 && (left < 0 ? `${-left} characters too many` : `${left} characters left`)}
          </span>
          {running && (
            <Button
              type="button"
              variant="outline"
              className="h-8 rounded-full px-3"
              disabled={cancel.isPending}
              onClick={() => {
                cancel.mutate({ project_id: running.projectId, run_id: running.runId });
                field.current?.focus();
              }}
            >
              <Square className="size-3 fill-current" /> Stop
            </Button>
          )}
          <Button type="submit" size="icon" aria-label="Send" className="size-8 rounded-full" disabled={!isReady}>
            <ArrowUp />
          </Button>
        </div>
      </form>
    </>
  );
}
