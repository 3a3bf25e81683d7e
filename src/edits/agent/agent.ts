import type { AgentOptions, AgentOutcome, AgentTask } from '../types.ts';
import { defaultLimits, type Limits } from './limits.ts';
import { firstMessage } from './prompt.ts';
import type { AgentState, Ending } from './state.ts';
import { type StepContext, takeStep } from './step.ts';

const askForLess = 'Ask for a smaller change, or split it into several edits.';

async function firstState(task: AgentTask, [model = '']: string[]): Promise<AgentState> {
  return {
    messages: [{ role: 'user', content: await firstMessage(task) }],
    usage: { model, modelCalls: 0, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 },
    repairs: 0,
    unusableReplies: 0,
  };
}

async function runSteps(state: AgentState, context: StepContext): Promise<Ending> {
  const { steps } = context.limits;
  while (state.usage.modelCalls < steps) {
    context.signal.throwIfAborted();
    const ending = await takeStep(state, context);
    if (ending) return ending;
  }
  return { ok: false, reason: `The model had not finished after ${steps} steps. ${askForLess}` };
}

/**
 * Has a model carry out the task through its tools, until the draft works or a limit is reached. Rejects with the
 * signal's reason when it aborts, and with any error of the task's own but a tool's `Refusal`. A tool that has started
 * is always awaited, so nothing touches the draft once this has settled.
 */
export async function runAgent(
  task: AgentTask,
  options: AgentOptions,
  overrides: Partial<Limits> = {},
): Promise<AgentOutcome> {
  const limits = { ...defaultLimits, ...overrides };
  const deadline = AbortSignal.timeout(limits.totalMs);
  const signal = AbortSignal.any([options.signal, deadline]);
  const state = await firstState(task, options.model.models);
  try {
    const ending = await runSteps(state, { task, settings: options.model, limits, signal });
    options.signal.throwIfAborted();
    return { ...ending, usage: state.usage };
  } catch (error) {
    options.signal.throwIfAborted();
    if (!deadline.aborted) throw error;
    const reason = `The model had not finished after ${Math.ceil(limits.totalMs / 1000)} seconds. ${askForLess}`;
    return { ok: false, reason, usage: state.usage };
  }
}
