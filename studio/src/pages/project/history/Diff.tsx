import { useQuery } from '@tanstack/react-query';
import { parsePatch, type StructuredPatchHunk } from 'diff';
import { ChevronRight, FileDiff } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/lib/utils';
import { allPages } from '../../../api/actions.ts';
import { call } from '../../../api/operations.ts';
import { Empty } from '../../../components/List.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { counted } from '../tab.tsx';

type FileChange = { path: string; note?: string; hunks: StructuredPatchHunk[] };

const linesAtOnce = 500;
/** With more files than this, each starts folded. */
const filesUnfolded = 8;

/** Binary files are named ahead of the patches, one to a line. */
function parseDiff(diff: string): FileChange[] {
  const [head = ''] = diff.match(/^(Binary files .*\n)*/) ?? [];
  const patches = diff.slice(head.length);
  const binaries = [
    ...head.matchAll(/^Binary files (?:a\/(.+) and (?:b\/\1|\/dev\/null)|\/dev\/null and b\/(.+)) differ$/gm),
  ];
  return [
    ...binaries.map(([line, changed, added]) => ({
      path: changed ?? added ?? '',
      note: added ? 'New binary file' : line.endsWith('/dev/null differ') ? 'Deleted' : 'Binary file',
      hunks: [],
    })),
    ...(patches ? parsePatch(patches) : []).map(({ oldFileName, newFileName, isCreate, isDelete, hunks }) => ({
      path: ((isDelete ? oldFileName : newFileName) ?? '').slice('a/'.length),
      note: isCreate ? 'New' : isDelete ? 'Deleted' : undefined,
      hunks,
    })),
  ];
}

export function Diff({ projectId, from, to }: { projectId: string; from: number; to: number }) {
  const query = useQuery({
    queryKey: ['diff', projectId, from, to],
    staleTime: Infinity,
    async queryFn() {
      const pages = await allPages((offset) => call('get_diff', { project_id: projectId, from, to, offset }));
      return parseDiff(pages.map(({ diff }) => diff).join(''));
    },
  });
  return (
    <Loaded query={query}>
      {(files) =>
        files.length === 0 ? (
          <Empty icon={FileDiff} title="No differences">
            These two versions have the same files.
          </Empty>
        ) : (
          files.map((file) => (
            <ChangedFile key={`${from}:${to}:${file.path}`} {...file} unfolded={files.length <= filesUnfolded} />
          ))
        )
      }
    </Loaded>
  );
}

function ChangedFile({ path, note, hunks, unfolded }: FileChange & { unfolded: boolean }) {
  const [open, setOpen] = useState(unfolded);
  const count = (sign: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return (
    <details
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      className="group overflow-hidden rounded-lg border bg-card"
    >
      <summary className="flex cursor-pointer items-center gap-2 px-3 py-2 text-xs focus-visible:-outline-offset-2">
        <ChevronRight className="size-4 shrink-0 text-muted-foreground group-open:rotate-90" />
        <span className="mr-auto font-mono font-medium wrap-anywhere">{path}</span>
        <span className="text-muted-foreground">{note}</span>
        {hunks.length > 0 && (
          <span className="font-mono whitespace-nowrap">
            <span className="text-success">+{count('+')}</span> <span className="text-destructive">−{count('-')}</span>
          </span>
        )}
      </summary>
      {open && hunks.length > 0 && <Hunks hunks={hunks} />}
    </details>
  );
}

const gutter = 'w-10 shrink-0 pr-2 text-right text-muted-foreground select-none';
const shades: Record<string, string> = { '+': 'bg-success/10', '-': 'bg-destructive/10', '@': 'bg-muted' };

export function Hunks({ hunks }: { hunks: StructuredPatchHunk[] }) {
  const [most, setMost] = useState(linesAtOnce);
  const rows = hunks.flatMap(({ oldStart, newStart, lines }, hunk) => {
    let [before, after] = [oldStart, newStart];
    return [...(hunk > 0 ? ['@'] : []), ...lines].map((line, index) => {
      const sign = line[0] ?? ' ';
      const [old, now] = [' -'.includes(sign) ? before++ : '', ' +'.includes(sign) ? after++ : ''];
      return { key: `${hunk}:${index}`, sign, old, now, text: line.slice(1).replace(/\r$/, '') };
    });
  });
  return (
    <div className="border-t font-mono text-xs/5">
      {rows.slice(0, most).map(({ key, sign, old, now, text }) => (
        <div key={key} className={cn('flex', shades[sign])}>
          <span className={cn(gutter, 'max-sm:hidden')}>{old}</span>
          <span className={gutter}>{sign === '@' ? '⋯' : now}</span>
          <span className="w-4 shrink-0 select-none">{'+-'.includes(sign) && sign}</span>
          <span className="min-w-0 pr-3 whitespace-pre-wrap wrap-anywhere">{text}</span>
        </div>
      ))}
      {rows.length > most && (
        <Button variant="link" size="sm" className="font-sans" onClick={() => setMost(most * 4)}>
          Show more ({counted(rows.length - most, 'line')} left)
        </Button>
      )}
    </div>
  );
}
