import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';

const retryMilliseconds = 5000;

function onVisibilityChange(notify: () => void) {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/**
 * Follows server-sent events of these `types`, which must be a constant. A browser allows six connections to a host
 * across all its tabs, so a hidden tab lets go of its stream, and reads it from the start when it is shown again.
 */
export function useEventStream(path: string, types: readonly string[], handle: (event: MessageEvent<string>) => void) {
  const isVisible = useSyncExternalStore(onVisibilityChange, () => document.visibilityState === 'visible');
  const onEvent = useEffectEvent(handle);
  useEffect(() => {
    if (!isVisible) return;
    let source: EventSource;
    let retry: number | undefined;
    function open() {
      source = new EventSource(`/api/v1${path}`);
      for (const type of types) source.addEventListener(type, (event) => onEvent(event));
      // The browser retries a dropped connection, but gives up at a refusal, such as a proxy's during a restart.
      source.onerror = () => {
        if (source.readyState === EventSource.CLOSED) retry = window.setTimeout(open, retryMilliseconds);
      };
    }
    open();
    return () => {
      clearTimeout(retry);
      source.close();
    };
  }, [path, types, isVisible]);
}
