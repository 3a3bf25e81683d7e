import { FileCode } from 'lucide-react';
import { Link } from 'react-router';
import { fileAddress } from '../addresses.ts';

const shownAtFirst = 4;

export function Files({ projectId, paths }: { projectId: string; paths: string[] }) {
  const link = (path: string) => (
    <Link
      key={path}
      to={fileAddress(projectId, path)}
      className="flex items-center gap-2 rounded-md px-1.5 py-1 font-mono hover:bg-muted"
    >
      <FileCode className="size-3.5 shrink-0 text-muted-foreground" /> <span className="truncate">{path}</span>
    </Link>
  );
  return (
    <div className="p-1.5">
      {paths.slice(0, shownAtFirst).map(link)}
      {paths.length > shownAtFirst && (
        <details>
          <summary className="cursor-pointer rounded-md px-2 py-1 text-muted-foreground">
            {paths.length - shownAtFirst} more
          </summary>
          {paths.slice(shownAtFirst).map(link)}
        </details>
      )}
    </div>
  );
}
