import type { ModelSettings } from '../../core/model-settings.ts';
import { clip } from '../../core/text.ts';
import type { AgentTask, Usage } from '../types.ts';
import { askModels } from './ask-models.ts';
import type { Flaw, Reply } from './call-model.ts';
import type { Limits } from './limits.ts';
import { askAgain, firstProblems, reminder, repairMessage, systemPrompt } from './prompt.ts';
import type { AgentState, Ending } from './state.ts';
import { runCalls } from './tools.ts';
import { sizeOf, trimmed } from './trim.ts';

export interface StepContext {
  task: AgentTask;
  settings: ModelSettings;
  limits: Limits;
  signal: AbortSignal;
}

/** In characters of conversation. With less than the first the guide is left to get_guide; the second is the least tried. */
const [roomForGuide, leastRoom] = [6000, 1500];

/** A fenced block, bare source, or a tool call that a small model wrote out as text. */
const code = /^\s*(```|~~~|import .+ from ['"]|export default )|<tool_call>|<function=|"name":\s*"change_files"/m;

const flawReasons: Record<Flaw, string> = {
  length: "The model's replies kept being cut off at its token limit. Ask for a smaller change.",
  'content-filter': "The provider's content filter kept stopping the model's replies. Reword the instruction.",
  malformed: 'The model kept sending tool calls that could not be read. Try again, or change SETHERION_MODEL.',
};

function addUsage(total: Usage, { model, usage }: Reply): Usage {
  return {
    model,
    modelCalls: total.modelCalls + 1,
    inputTokens: total.inputTokens + usage.inputTokens,
    cachedInputTokens: total.cachedInputTokens + usage.cachedInputTokens,
    outputTokens: total.outputTokens + usage.outputTokens,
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
  const isOnlyProse = task.changedFiles().length === 0 && code.test(text);
  if (isOnlyProse && !state.reminded) {
    state.reminded = true;
    state.messages.push({ role: 'user', content: reminder });
    return undefined;
  }
  const problems = await task.verify();
  if (problems.length === 0) {
    const summary = isOnlyProse ? `Nothing changed: the code in this reply was not applied.\n\n${text}` : text;
    return { ok: true, summary: clip(summary, limits.summaryLength) || 'The model finished without a summary.' };
  }
  if (state.repairs >= limits.repairs) {
    const cause = `The model could not get the app to work (${firstProblems(problems, 3).join('; ')}).`;
    return { ok: false, reason: `${cause} Try again, or ask for a smaller change.` };
  }
  state.repairs++;
  state.messages.push({ role: 'user', content: repairMessage(problems) });
  return undefined;
}

/** Asks with a shorter conversation each time that the model finds it too long, and without assets that it will not look at. */
async function askWithinContext(state: AgentState, context: StepContext): Promise<Reply | { reason: string }> {
  const { task, limits } = context;
  for (;;) {
    const room = state.room ?? limits.room;
    // Well under the room, since each trim costs the provider's cache of the conversation.
    if (sizeOf(state.messages) > room) state.messages = await trimmed(state.messages, task, room * 0.75);
    const system = systemPrompt(room < roomForGuide ? '' : task.guide);
    const pictures = state.blind ? [] : task.pictures?.filter(({ isVisible }) => isVisible);
    const request = { ...context, system, pictures, messages: state.messages, step: state.usage.modelCalls + 1 };
    const reply = await askModels(request, state.usage.model, room > leastRoom);
    if (typeof reply === 'object') return reply;
    if (reply === 'no-pictures') state.blind = true;
    else state.room = Math.max(leastRoom, Math.floor(Math.min(room, sizeOf(state.messages)) * 0.7));
  }
}

/** The first half of a step: one answer from a model goes into `state`. Resolves to the ending if there is none. */
export async function getAnswer(state: AgentState, context: StepContext): Promise<Ending | undefined> {
  const reason = await context.task.budgetSpent();
  if (reason) return { ok: false, reason };
  const reply = await askWithinContext(state, context);
  if ('reason' in reply) return { ok: false, reason: reply.reason };
  state.usage = addUsage(state.usage, reply);
  if (reply.flaw) return dropReply(state, reply.flaw, context.limits);
  if (reply.message) state.messages.push(reply.message);
  state.answer = { text: reply.text.trim(), calls: reply.calls };
  return undefined;
}

/** The second half: runs the answer's calls, or checks the draft if it has none. Resolves to the ending if that was it. */
export async function actOn(
  { text, calls }: NonNullable<AgentState['answer']>,
  state: AgentState,
  context: StepContext,
): Promise<Ending | undefined> {
  state.answer = undefined;
  if (calls.length === 0) return endTurn(state, text, context);
  state.messages.push({ role: 'tool', content: await runCalls(calls, context.task.tools, context.signal) });
  return undefined;
}
