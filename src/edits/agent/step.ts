import type { ModelSettings } from '../../core/model-settings.ts';
import { clip } from '../../core/text.ts';
import type { AgentTask, Usage } from '../types.ts';
import { askModels } from './ask-models.ts';
import type { Flaw, Reply } from './call-model.ts';
import type { Limits } from './limits.ts';
import { askAgain, firstProblems, repairMessage, systemPrompt } from './prompt.ts';
import type { AgentState, Ending } from './state.ts';
import { runCalls } from './tools.ts';

export interface StepContext {
  task: AgentTask;
  settings: ModelSettings;
  limits: Limits;
  signal: AbortSignal;
}

const flawReasons: Record<Flaw, string> = {
  length: "The model's replies kept being cut off at its token limit. Ask for a smaller change.",
  'content-filter': "The provider's content filter kept stopping the model's replies. Reword the instruction.",
  malformed: 'The model kept sending tool calls that could not be read. Try again, or change SETHERION_MODEL.',
};

function addUsage(total: Usage, { model, usage }: Reply): Usage {
  return {
    model,
    modelCalls: total.modelCalls + 1,
    inputTokens: total.inputTokens + (usage.inputTokens ?? 0),
    cachedInputTokens: total.cachedInputTokens + (usage.inputTokenDetails.cacheReadTokens ?? 0),
    outputTokens: total.outputTokens + (usage.outputTokens ?? 0),
  };
}

/** The reply stays out of the conversation: half a call or an unsigned thought would have the next request refused. */
function dropReply(state: AgentState, flaw: Flaw, limits: Limits): Ending | undefined {
  if (state.unusableReplies >= limits.unusableReplies) return { ok: false, reason: flawReasons[flaw] };
  state.unusableReplies++;
  state.messages.push({ role: 'user', content: askAgain[flaw] });
  return undefined;
}

async function endTurn(state: AgentState, text: string, { task, limits }: StepContext): Promise<Ending | undefined> {
  const problems = await task.verify();
  if (problems.length === 0) {
    return { ok: true, summary: clip(text, limits.summaryLength) || 'The model finished without a summary.' };
  }
  if (state.repairs >= limits.repairs) {
    const cause = `The model could not get the app to work (${firstProblems(problems, 3).join('; ')}).`;
    return { ok: false, reason: `${cause} Try again, or ask for a smaller change.` };
  }
  state.repairs++;
  state.messages.push({ role: 'user', content: repairMessage(problems) });
  return undefined;
}

/** Gets one answer from a model, acts on it and updates `state`. Resolves to the ending if that was the last step. */
export async function takeStep(state: AgentState, context: StepContext): Promise<Ending | undefined> {
  const { task, settings, limits, signal } = context;
  const system = systemPrompt(task.guide);
  const request = { settings, system, messages: state.messages, tools: task.tools, limits, signal };
  const reply = await askModels(request, state.usage.model);
  if ('reason' in reply) return { ok: false, reason: reply.reason };
  state.usage = addUsage(state.usage, reply);
  if (reply.flaw) return dropReply(state, reply.flaw, limits);

  if (reply.message) state.messages.push(reply.message);
  if (reply.calls.length === 0) return endTurn(state, reply.text.trim(), context);
  state.messages.push({ role: 'tool', content: await runCalls(reply.calls, task.tools, signal) });
  return undefined;
}
