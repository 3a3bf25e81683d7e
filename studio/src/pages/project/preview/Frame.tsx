import { LoaderCircle } from 'lucide-react';
import { type Ref, useState } from 'react';

/** All that an app needs, less steering the studio's own tab. The app's origin is never the studio's. */
const sandbox =
  'allow-scripts allow-same-origin allow-forms allow-modals allow-downloads allow-pointer-lock allow-popups allow-popups-to-escape-sandbox';

/** Opens `address` once. The app moves on from there by itself, so a later address waits for the next `key`. */
export function Frame({ address, ref }: { address: string; ref: Ref<HTMLIFrameElement> }) {
  const [opened] = useState(address);
  const [isLoaded, setLoaded] = useState(false);
  return (
    <>
      <iframe
        ref={ref}
        title="Preview of the app"
        src={opened}
        sandbox={sandbox}
        allow="clipboard-write; fullscreen"
        referrerPolicy="no-referrer"
        onLoad={() => setLoaded(true)}
        className="size-full bg-white scheme-light-dark"
      />
      {!isLoaded && (
        <div
          role="status"
          aria-label="Loading"
          className="pointer-events-none absolute top-3 right-3 rounded-full border bg-card p-1.5 shadow-sm"
        >
          <LoaderCircle className="size-4 text-primary motion-safe:animate-spin" />
        </div>
      )}
    </>
  );
}
