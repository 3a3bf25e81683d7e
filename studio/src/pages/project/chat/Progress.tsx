import { useQueryClient } from '@tanstack/react-query';
import { CircleCheck, LoaderCircle, PenLine, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Edit } from '../use-editing.ts';
import { useEventStream } from '../use-event-stream.ts';
import { type Step, withEvent } from './steps.ts';

const types = ['step', 'text', 'files', 'checks', 'done'];

function Line({ icon, children }: { icon: ReactNode; children: ReactNode }) {
  return (
    <p className="flex gap-2 text-xs text-muted-foreground [&>svg]:mt-px [&>svg]:size-3.5 [&>svg]:shrink-0">
      {icon} <span className="line-clamp-3 min-w-0">{children}</span>
    </p>
  );
}

function StepView({ step }: { step: Step }) {
  if (step.type === 'text') return <p className="whitespace-pre-wrap">{step.text.trim()}</p>;
  if (step.type === 'files') return <Line icon={<PenLine />}>Changed {step.paths.join(', ')}</Line>;
  if (step.type === 'step') return null;
  const [problem] = step.problems;
  if (!problem) return <Line icon={<CircleCheck className="text-success" />}>Checked the app</Line>;
  return <Line icon={<TriangleAlert className="text-warning" />}>Found a problem: {problem.message}</Line>;
}

/** A running edit's steps. They are stored on the server, so a reload shows them all again. */
export function Progress({ edit }: { edit: Edit }) {
  const client = useQueryClient();
  const [steps, setSteps] = useState<Step[]>([]);
  useEventStream(`/projects/${edit.projectId}/edits/${edit.runId}/events`, types, ({ type, data, lastEventId }) => {
    if (type === 'done') void client.invalidateQueries({ queryKey: ['operation'] });
    else setSteps((before) => withEvent(before, { ...JSON.parse(data), type, id: Number(lastEventId) }));
  });
  const current = steps.findLast((step) => step.type === 'step');
  return (
    <div className="space-y-2.5">
      {steps.map((step, index) => (
        <StepView key={index} step={step} />
      ))}
      <p className="flex items-center gap-2 font-medium">
        <LoaderCircle className="size-4 shrink-0 text-primary motion-safe:animate-spin" /> Working…
        {current && (
          <span className="truncate text-xs font-normal text-muted-foreground">
            Step {current.step} · {current.model}
          </span>
        )}
      </p>
    </div>
  );
}
