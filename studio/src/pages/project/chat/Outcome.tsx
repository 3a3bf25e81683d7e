import { CircleCheck, CircleMinus } from 'lucide-react';
import { Link } from 'react-router';
import { inStudiosTerms } from '../../../api/wording.ts';
import { Notice } from '../../../components/Notice.tsx';
import { versionAddress } from '../addresses.ts';
import { counted } from '../tab.tsx';
import type { Edit } from '../use-editing.ts';
import { Files } from './Files.tsx';

function Checks({ browser, reason, routes, notChecked, fixes }: NonNullable<Edit['checks']>) {
  const notes = [
    reason,
    routes.length > 0 && `Opened ${routes.join(', ')}`,
    ...notChecked.map(({ path, reason }) => `${path} was not opened: ${reason}`),
    ...fixes.map(({ path, message }) => `${path}: ${message}`),
  ];
  return (
    <details className="border-t px-3 py-2 text-muted-foreground">
      <summary className="flex cursor-pointer items-center gap-2 rounded-xs hover:text-foreground">
        <CircleCheck className="size-3.5 shrink-0 text-success" />
        {browser === 'passed'
          ? `Builds · ${counted(routes.length, 'page')} checked in a browser`
          : 'Builds · not checked in a browser'}
      </summary>
      <p className="mt-1.5 pl-5.5 whitespace-pre-wrap">{notes.filter(Boolean).join('\n')}</p>
    </details>
  );
}

/** How an edit ended. Only the summary is the model's word. */
export function Outcome({ edit }: { edit: Edit }) {
  const { projectId, code, error = '', summary, version, changedFiles = [], checks } = edit;
  if (code === 'edit_cancelled') {
    return (
      <p className="flex items-center gap-2 text-muted-foreground">
        <CircleMinus className="size-4" /> Stopped. The app is as it was.
      </p>
    );
  }
  if (!edit.ok) return <Notice tone="failure">{inStudiosTerms(error)}</Notice>;
  return (
    <>
      <p dir="auto" className="leading-relaxed whitespace-pre-wrap">
        {summary}
      </p>
      {changedFiles.length > 0 && (
        <div className="rounded-xl border bg-card text-xs shadow-xs">
          <p className="flex items-center justify-between border-b px-3 py-2">
            <Link to={versionAddress(projectId, version)} className="rounded-xs font-semibold hover:underline">
              Version {version}
            </Link>
            <span className="text-muted-foreground">{counted(changedFiles.length, 'file')} changed</span>
          </p>
          <Files projectId={projectId} paths={changedFiles} />
          {checks && <Checks {...checks} />}
        </div>
      )}
    </>
  );
}
