import { type DragEvent, useEffect, useRef, useState } from 'react';
import { Link } from 'react-router';
import type { Problem } from '../../../../../src/core/problem.ts';
import type { Output } from '../../../api/operations.ts';
import { Loaded } from '../../../components/Loaded.tsx';
import { NoModel } from '../../../components/NoModel.tsx';
import { fileAddress } from '../addresses.ts';
import { Trouble } from '../Trouble.tsx';
import type { Edit, Editing, PointedElement } from '../use-editing.ts';
import { useKeptText } from '../use-kept-text.ts';
import { Composer } from './Composer.tsx';
import { Conversation } from './Conversation.tsx';
import { usePictures } from './use-pictures.ts';

type Props = {
  project: Output<'get_project'>['project'];
  problems: Problem[];
  editing: Editing;
  element?: PointedElement;
  setElement(element?: PointedElement): void;
};

const describe = ({ path, line, message }: Problem) => `${path}:${line} ${message}`;

function BuildProblems({ project, problems, editing }: Pick<Props, 'project' | 'problems' | 'editing'>) {
  const prompt = ['Fix these problems, so that the app builds.', ...problems.map(describe)].join('\n');
  return (
    <Trouble title={`Version ${project.version} does not build`} prompt={prompt} editing={editing}>
      {problems.map((problem) => (
        <li key={describe(problem)}>
          <Link to={fileAddress(project.id, problem.path, problem.line)} className="link">
            {problem.path}:{problem.line}
          </Link>{' '}
          {problem.message}
        </li>
      ))}
    </Trouble>
  );
}

export function Chat({ project, problems, editing, element, setElement }: Props) {
  const [text, setText] = useKeptText(`instruction:${project.id}`, '');
  const [isDropTarget, setDropTarget] = useState(false);
  const attached = usePictures();
  const log = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (editing.isSending) log.current?.scrollTo({ top: 0 });
  }, [editing.isSending]);

  function reuse(edit: Edit) {
    if (text.includes(edit.prompt)) return;
    setText(`${text}\n${edit.prompt}`.trim());
    setElement(element ?? edit.element ?? undefined);
    void attached.addSent(edit.pictures);
  }

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setDropTarget(event.type === 'dragover' && !editing.lacksModel);
    if (event.type === 'drop' && !editing.lacksModel) void attached.add([...event.dataTransfer.files]);
  }

  return (
    <section
      aria-label="Conversation"
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
      className="relative mx-auto flex h-full max-w-2xl flex-col"
    >
      {/* A reversed column scrolls from its end, so it follows new text unless the person has scrolled up. */}
      <div
        ref={log}
        role="log"
        aria-label="Edits"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
        tabIndex={0}
        className="flex min-h-0 flex-1 flex-col-reverse overflow-y-auto -outline-offset-2 [scrollbar-width:thin]"
      >
        <div className="flex shrink-0 grow flex-col gap-5 p-4 text-sm wrap-anywhere">
          <Loaded query={editing.pages}>
            {() => <Conversation projectId={project.id} editing={editing} onReuse={reuse} />}
          </Loaded>
        </div>
      </div>
      <div className="max-h-[75%] shrink-0 space-y-2 overflow-y-auto px-3 pt-1 pb-3">
        {!project.working && !editing.running && <BuildProblems {...{ project, problems, editing }} />}
        {editing.lacksModel ? (
          <NoModel />
        ) : (
          <Composer {...{ editing, attached, text, setText, element }} clearElement={() => setElement()} />
        )}
      </div>
      {isDropTarget && (
        <p className="pointer-events-none absolute inset-3 grid place-items-center rounded-2xl border-2 border-dashed border-primary bg-accent/90 font-medium text-accent-foreground">
          Drop pictures to attach them
        </p>
      )}
    </section>
  );
}
