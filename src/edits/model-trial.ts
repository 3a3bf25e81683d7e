import { defaultLimits } from './agent/limits.ts';
import { type ChosenModel, inOwnersTerms } from './model-choice.ts';
import type { AgentTool } from './types.ts';

const tool: AgentTool = {
  name: 'report_ready',
  description: 'Reports that the connection works.',
  inputSchema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
  call: () => Promise.reject(new Error('A trial runs no tool.')),
};

/** A local model may have to be loaded first. */
const trialMilliseconds = 90_000;

interface Trial {
  settings: ChosenModel;
  signal: AbortSignal;
  spend(tokens: number): Promise<void>;
}

/** One small request, made the way an edit's are. It passes if the model calls a tool, since edits need that. */
export async function tryModel({ settings, signal, spend }: Trial, model: string) {
  const { callModel } = await import('./agent/call-model.ts');
  const answer = await callModel(
    {
      settings,
      system: 'This is a test of the connection.',
      messages: [{ role: 'user', content: `Call ${tool.name} with the word "ready".` }],
      task: { projectId: 'trial', tools: [tool], report: () => {}, spend },
      step: 1,
      limits: { ...defaultLimits, stallMs: trialMilliseconds },
      signal,
    },
    model,
  );
  if ('fault' in answer) {
    const { cause, advice } = answer.fault;
    return { model, works: false, message: `The model ${model} ${cause}. ${inOwnersTerms(settings, advice)}` };
  }
  const works = answer.calls.some(({ name }) => name === tool.name);
  const outcome = works ? 'answered, and can call tools.' : 'answered but called no tool: choose one that can.';
  return { model, works, message: `The model ${model} ${outcome}` };
}
