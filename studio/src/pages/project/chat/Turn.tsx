import { type ReactNode, useState } from 'react';
import { formatMoment } from '../../../components/Time.tsx';
import type { Edit } from '../use-editing.ts';
import { ElementChip } from './Attachments.tsx';
import { Outcome } from './Outcome.tsx';
import { Progress } from './Progress.tsx';

/** Each reading of the list signs the address anew, and following that would fetch the picture every time. */
function SentPicture({ name, url }: Edit['pictures'][number]) {
  const [firstUrl] = useState(url);
  return (
    <img src={firstUrl} alt={name} title={name} className="h-16 max-w-32 rounded-lg border bg-card object-cover" />
  );
}

/** An instruction, and what came of it. */
export function Turn({ edit, children }: { edit: Edit; children?: ReactNode }) {
  return (
    <article className="space-y-3">
      <div className="flex flex-col items-end gap-1.5 pl-8">
        {edit.pictures.length > 0 && (
          <div className="flex flex-wrap justify-end gap-1.5">
            {edit.pictures.map((picture, position) => (
              <SentPicture key={position} {...picture} />
            ))}
          </div>
        )}
        {edit.element && <ElementChip element={edit.element} />}
        <p
          dir="auto"
          title={formatMoment(edit.startedAt)}
          className="rounded-2xl rounded-br-md bg-secondary px-3.5 py-2 leading-relaxed whitespace-pre-wrap text-secondary-foreground"
        >
          {edit.prompt}
        </p>
      </div>
      {edit.status === 'running' ? <Progress edit={edit} /> : <Outcome edit={edit} />}
      {children}
    </article>
  );
}
