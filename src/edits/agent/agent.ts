import type { AgentOptions, AgentOutcome, AgentTask } from '../types.ts';
import { defaultLimits, type Limits } from './limits.ts';
import { firstMessage } from './prompt.ts';
import type { AgentState, Ending } from './state.ts';
import { actOn, getAnswer, type StepContext } from './step.ts';

const askForLess = 'Ask for a smaller change, or split it into several edits.';

async function firstState(task: AgentTask, [model = '']: string[]): Promise<AgentState> {
  return {
    messages: [{ role: 'user', content: await firstMessage(task) }],
    usage: { model, modelCalls: 0, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 },
    repairs: 0,
    unusableReplies: 0,
    workedMs: 0,
  };
}

function limitReached({ usage }: AgentState, { steps, tokens }: Limits): string | undefined {
  if (usage.modelCalls >= steps) return `${steps} steps`;
  return usage.inputTokens + usage.outputTokens >= tokens ? `${tokens.toLocaleString('en')} tokens` : undefined;
}

const unfinished = (limit: string): Ending => ({
  ok: false,
  reason: `The model had not finished after ${limit}. ${askForLess}`,
});

/** Saves after each answer and after what was done about it, so that a later attempt repeats no finished request. */
async function runSteps(state: AgentState, context: StepContext): Promise<Ending> {
  const startedAt = performance.now() - state.workedMs;
  for (;;) {
    context.signal.throwIfAborted();
    const limit = state.answer ? undefined : limitReached(state, context.limits);
    if (limit) return unfinished(limit);
    const ending = await (state.answer ? actOn(state.answer, state, context) : getAnswer(state, context));
    if (ending) return ending;
    state.workedMs = Math.round(performance.now() - startedAt);
    await context.task.save(state);
  }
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
  const state = options.resumeFrom ?? (await firstState(task, options.model.models));
  const deadline = AbortSignal.timeout(Math.max(0, limits.totalMs - state.workedMs));
  const signal = AbortSignal.any([options.signal, deadline]);
  try {
    const ending = await runSteps(state, { task, settings: options.model, limits, signal });
    options.signal.throwIfAborted();
    return { ...ending, usage: state.usage };
  } catch (error) {
    options.signal.throwIfAborted();
    if (!deadline.aborted) throw error;
    return { ...unfinished(`${Math.ceil(limits.totalMs / 1000)} seconds`), usage: state.usage };
  }
}
