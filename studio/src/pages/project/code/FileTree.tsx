import { ChevronDown, ChevronRight, File } from 'lucide-react';
import { useState } from 'react';
import { Choice } from '../tab.tsx';

interface Props {
  paths: string[];
  /** The part that all of `paths` start with. */
  folder?: string;
  current: string;
  unsaved: ReadonlyMap<string, unknown>;
  onOpen(path: string): void;
}

export function FileTree({ paths, folder = '', ...shared }: Props) {
  const entries = [...Map.groupBy(paths, (path) => path.slice(folder.length).replace(/\/.*/s, '/'))];
  const isFolder = (name: string) => Number(name.endsWith('/'));
  entries.sort(([one], [other]) => isFolder(other) - isFolder(one) || one.localeCompare(other));
  return (
    <ul className={folder ? 'ml-3.5 border-l pl-1' : undefined}>
      {entries.map(([name, inside]) => (
        <li key={name}>
          {isFolder(name) ? (
            <Folder name={name.slice(0, -1)} paths={inside} folder={folder + name} {...shared} />
          ) : (
            <Choice
              type="button"
              aria-current={folder + name === shared.current}
              onClick={() => shared.onOpen(folder + name)}
            >
              <File className="text-muted-foreground" />
              <span className="truncate">{name}</span>
              {shared.unsaved.has(folder + name) && (
                <span role="img" aria-label="unsaved" className="ml-auto size-2 shrink-0 rounded-full bg-warning" />
              )}
            </Choice>
          )}
        </li>
      ))}
    </ul>
  );
}

function Folder({ name, ...tree }: Required<Props> & { name: string }) {
  const holdsCurrent = tree.current.startsWith(tree.folder);
  const [open, setOpen] = useState(holdsCurrent);
  const [seen, setSeen] = useState(tree.current);
  if (seen !== tree.current) {
    setSeen(tree.current);
    if (holdsCurrent) setOpen(true);
  }
  return (
    <>
      <Choice type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? <ChevronDown /> : <ChevronRight />}
        <span className="truncate">{name}</span>
      </Choice>
      {open && <FileTree {...tree} />}
    </>
  );
}
