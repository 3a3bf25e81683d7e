import { MousePointerClick, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../IconButton.tsx';
import type { PointedElement } from '../use-editing.ts';
import type { Picture, Pictures } from './use-pictures.ts';

export function ElementChip({ element, children }: { element: PointedElement; children?: ReactNode }) {
  return (
    <p className="flex h-7 w-fit max-w-full items-center gap-1.5 rounded-md bg-accent px-2 text-xs text-accent-foreground">
      <MousePointerClick className="size-3.5 shrink-0" />
      <span className="font-mono font-semibold">{element.tag}</span> <span className="truncate">{element.text}</span>
      {children}
    </p>
  );
}

export function PictureList({ pictures, setUse, remove }: Pictures) {
  return pictures.map((picture) => (
    <div key={picture.id} className="flex items-center gap-2 rounded-lg bg-muted p-1.5 text-xs">
      <img src={picture.dataUrl} alt="" className="size-9 shrink-0 rounded-md bg-card object-cover" />
      <span className="min-w-0 flex-1 truncate font-medium">{picture.name}</span>
      <select
        aria-label={`Use of ${picture.name}`}
        value={picture.use}
        onChange={({ target }) => setUse(picture.id, target.value as Picture['use'])}
        className="h-7 rounded-md border bg-card px-1"
      >
        <option value="look">To look at</option>
        <option value="asset">Add to the app</option>
      </select>
      <IconButton label={`Remove ${picture.name}`} className="size-7" onClick={() => remove([picture])}>
        <X />
      </IconButton>
    </div>
  ));
}
