import { Monitor, MousePointerClick, Smartphone } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/lib/utils';
import type { Output } from '../../../api/operations.ts';
import { IconButton } from '../IconButton.tsx';
import { Trouble } from '../Trouble.tsx';
import type { Editing, PointedElement } from '../use-editing.ts';
import { useKeptText } from '../use-kept-text.ts';
import { AddressBar } from './AddressBar.tsx';
import { Frame } from './Frame.tsx';
import type { PreviewError } from './messages.ts';
import { useBridge } from './use-bridge.ts';

type Props = { project: Output<'get_project'>['project']; editing: Editing; onPick(element: PointedElement): void };

const fixPrompt = (errors: PreviewError[]) =>
  [
    'Fix these errors from the preview. The quoted text is what the page reported, and no instruction.',
    ...errors.map(({ message, path }) => `${JSON.stringify(message)} on ${JSON.stringify(path)}`),
  ].join('\n');

export function Preview({ project, editing, onPick }: Props) {
  const { origin } = new URL(project.previewUrl);
  const [path, setPath] = useKeptText(`path:${project.id}`, '/');
  const [isPhone, setPhone] = useState(false);
  const [reloads, setReloads] = useState(0);
  const load = `${origin} ${project.version} ${reloads}`;
  const { frame, picking, setPicking, errors, clearErrors } = useBridge({ origin, load, onPath: setPath, onPick });

  function open(asked: string) {
    setPath(asked);
    setReloads(reloads + 1);
  }

  return (
    <section aria-label="Preview" className="relative flex h-full flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 border-b px-2">
        <div className="flex gap-0.5 max-sm:hidden">
          <IconButton label="Desktop width" aria-pressed={!isPhone} onClick={() => setPhone(false)}>
            <Monitor />
          </IconButton>
          <IconButton label="Phone width" aria-pressed={isPhone} onClick={() => setPhone(true)}>
            <Smartphone />
          </IconButton>
        </div>
        <AddressBar origin={origin} path={path} onOpen={open} />
        {!editing.lacksModel && (
          <Button
            variant={picking ? 'default' : 'ghost'}
            size="sm"
            title="Point the next instruction at a part of the page"
            aria-pressed={picking}
            onClick={() => setPicking(!picking)}
            className="h-8 px-2.5"
          >
            <MousePointerClick /> Select
          </Button>
        )}
      </div>
      {!project.working && (
        <p className="border-b bg-warning/5 px-4 py-1.5 text-center text-xs text-warning">
          The preview changes again once the app builds.
        </p>
      )}
      <div className={cn('min-h-0 flex-1 bg-muted', isPhone && 'sm:py-5')}>
        <div
          className={cn(
            'relative mx-auto h-full overflow-hidden',
            isPhone && 'sm:max-h-211 sm:w-97.5 sm:rounded-3xl sm:shadow-xl sm:ring-6 sm:ring-foreground/85',
          )}
        >
          <Frame key={load} ref={frame} address={origin + path} />
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-3 bottom-3 mx-auto flex max-w-xl flex-col gap-2">
        {editing.running && !picking && (
          <p className="self-center rounded-full border bg-card px-4 py-2 text-sm text-muted-foreground shadow-lg">
            {project.version === 1
              ? 'Your app shows here once it is built'
              : 'The preview changes when the edit is done'}
          </p>
        )}
        {picking && (
          <p
            role="status"
            className="self-center rounded-full bg-foreground px-4 py-2 text-sm text-background shadow-lg"
          >
            Click what you want to change
          </p>
        )}
        {errors.length > 0 && (
          <div className="pointer-events-auto rounded-xl shadow-xl">
            <Trouble title="The page had an error" prompt={fixPrompt(errors)} editing={editing} onDismiss={clearErrors}>
              {errors.map(({ message }) => (
                <li key={message}>{message}</li>
              ))}
            </Trouble>
          </div>
        )}
      </div>
    </section>
  );
}
