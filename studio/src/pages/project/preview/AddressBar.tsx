import { ExternalLink, RotateCw } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../IconButton.tsx';
import { asPath } from './messages.ts';

type Props = { origin: string; path: string; onOpen(path: string): void };

export function AddressBar({ origin, path, onOpen }: Props) {
  const [typed, setTyped] = useState<string>();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onOpen(asPath((typed ?? path).trim().replace(origin, '')));
        setTyped(undefined);
      }}
      className="mx-auto flex h-8 max-w-lg min-w-0 flex-1 items-center rounded-full bg-muted has-[input:focus]:outline-2"
    >
      <IconButton label="Reload" className="rounded-full" onClick={() => onOpen(path)}>
        <RotateCw className="size-3.5" />
      </IconButton>
      <input
        aria-label="Page path"
        value={typed ?? path}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => setTyped(undefined)}
        autoCapitalize="off"
        spellCheck={false}
        className="h-full min-w-0 flex-1 px-1 outline-none sm:text-sm"
      />
      <IconButton label="Open in a new tab" className="rounded-full" asChild>
        <a href={origin + path} target="_blank" rel="noreferrer">
          <ExternalLink className="size-3.5" />
        </a>
      </IconButton>
    </form>
  );
}
