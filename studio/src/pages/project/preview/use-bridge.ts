import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { PointedElement } from '../use-editing.ts';
import { type PreviewError, readMessage } from './messages.ts';

const mostErrors = 5;

type Options = {
  origin: string;
  /** Changes when the frame is replaced. */
  load: string;
  onPath(path: string): void;
  onPick(element: PointedElement): void;
};

/** The studio's end of the script that src/hosting/preview-bridge.ts puts in previews. */
export function useBridge({ origin, load, onPath, onPick }: Options) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [picking, setPicking] = useState(false);
  const [seen, setSeen] = useState({ load, errors: [] as PreviewError[] });
  const errors = seen.load === load ? seen.errors : [];
  const clearErrors = () => setSeen({ load, errors: [] });

  function tell(isPicking: boolean) {
    setPicking(isPicking);
    frame.current?.contentWindow?.postMessage({ setherion: true, picking: isPicking }, origin);
  }

  function addError(error: PreviewError) {
    setSeen((before) => {
      const known = before.load === load ? before.errors : [];
      const isNews = known.length < mostErrors && known.every(({ message }) => message !== error.message);
      return isNews ? { load, errors: [...known, error] } : before;
    });
  }

  const onMessage = useEffectEvent((event: MessageEvent) => {
    if (event.origin !== origin || event.source !== frame.current?.contentWindow) return;
    const message = readMessage(event.data);
    if (message?.type === 'hello') tell(picking);
    if (message?.type === 'path') onPath(message.path);
    if (message?.type === 'error') addError(message.error);
    // Only the person starts a pick, so an app cannot slip words into the next instruction unasked.
    if (!picking) return;
    if (message?.type === 'picked') onPick(message.element);
    if (message?.type === 'picked' || message?.type === 'escape') tell(false);
  });
  const onKey = useEffectEvent(({ key }: KeyboardEvent) => picking && key === 'Escape' && tell(false));

  useEffect(() => {
    const listening = new AbortController();
    window.addEventListener('message', (event) => onMessage(event), { signal: listening.signal });
    window.addEventListener('keydown', (event) => onKey(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return { frame, picking, setPicking: tell, errors, clearErrors };
}
