import { type AssistantModelMessage, type FinishReason, jsonSchema, type ModelMessage, streamText } from 'ai';
import type { ModelSettings } from '../../core/model-settings.ts';
import type { AgentPicture, AgentTask, Usage } from '../types.ts';
import { brokenOff, type Fault, faultOf, stalled } from './faults.ts';
import type { Limits } from './limits.ts';
import { tokensOfPicture, withPictures } from './pictures.ts';
import { connect } from './providers.ts';
import { usesReasoningField, withReasoningField } from './reasoning.ts';
import type { ToolCall } from './tools.ts';
import { sizeOf } from './trim.ts';

// The SDK's only switch for this is a global.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface ModelRequest {
  settings: ModelSettings;
  system: string;
  messages: ModelMessage[];
  /** Those to show with the first message. */
  pictures?: AgentPicture[];
  task: Pick<AgentTask, 'projectId' | 'tools' | 'report' | 'spend'>;
  /** Counted from 1. */
  step: number;
  limits: Limits;
  signal: AbortSignal;
}

/** Why none of a reply may be acted on. */
export type Flaw = 'length' | 'content-filter' | 'malformed';

export interface Reply {
  model: string;
  text: string;
  calls: ToolCall[];
  flaw?: Flaw;
  /** The reply as the provider wants it back, reasoning signatures included. */
  message?: AssistantModelMessage;
  usage: Omit<Usage, 'model' | 'modelCalls'>;
}

/** A reply is whole only if the provider says so: a stream that just ends may have lost anything. */
function verdictOf(finish: FinishReason, raw = ''): Flaw | 'whole' | 'unfinished' {
  if (finish === 'length' || finish === 'content-filter') return finish;
  // Google's words for a reply that the model itself got wrong.
  if (/^(MALFORMED_FUNCTION_CALL|MALFORMED_RESPONSE|UNEXPECTED_TOOL_CALL)$/.test(raw)) return 'malformed';
  // Some compatible servers have their own word for a normal end.
  const isWhole = finish === 'stop' || finish === 'tool-calls' || /^(eos|eos_token|end_turn|stop)$/i.test(raw);
  return isWhole ? 'whole' : 'unfinished';
}

/** Providers refuse a conversation with blank text in it, though their models write some. */
function messageToKeep(messages: ModelMessage[]): AssistantModelMessage | undefined {
  const message = messages.find((candidate) => candidate.role === 'assistant');
  if (!message || typeof message.content === 'string') return message;
  const content = message.content.filter((part) => part.type !== 'text' || part.text.trim());
  return content.some(({ type }) => type !== 'reasoning') ? { ...message, content } : undefined;
}

/** Anthropic caches a request up to each such mark. The other providers find the shared start themselves. */
const cached = <Message extends ModelMessage>(message: Message): Message => ({
  ...message,
  providerOptions: { ...message.providerOptions, anthropic: { cacheControl: { type: 'ephemeral' } } },
});

/** Anthropic looks only 20 blocks back from a mark, and many calls are more, so the last request's end is marked too. */
function withCacheMarks(messages: ModelMessage[]): ModelMessage[] {
  const ends = [messages.findLastIndex(({ role }) => role === 'assistant') - 1, messages.length - 1];
  return messages.map((message, index) => (ends.includes(index) ? cached(message) : message));
}

/** For a request whose provider gave no count. */
const roughTokens = (characters: number) => Math.ceil(characters / 4);

/**
 * One streamed request to one model, charged to the account even if it is cut short. It runs no tool, and a failure
 * of the model's is a fault in the result.
 */
export async function callModel(request: ModelRequest, model: string): Promise<Reply | { fault: Fault }> {
  const { settings, signal, task, system, messages, pictures = [] } = request;
  const connection = await connect(settings, model, task.projectId);
  signal.throwIfAborted();
  task.report({ type: 'step', step: request.step, model });
  const sent = roughTokens(sizeOf([system, task.tools, messages])) + pictures.length * tokensOfPicture;
  let received = 0;
  let counted: number | undefined;
  let hasReasoningField = false;
  const attempt = new AbortController();
  const silence = setTimeout(() => attempt.abort(), request.limits.stallMs);
  try {
    const result = streamText({
      ...connection,
      instructions: cached({ role: 'system', content: system }),
      messages: withCacheMarks(withPictures(messages, pictures)),
      tools: Object.fromEntries(
        task.tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema) },
        ]),
      ),
      abortSignal: AbortSignal.any([signal, attempt.signal]),
      maxRetries: 0,
      // Every chunk is a sign of life, even one that carries no output.
      include: { rawChunks: true },
      // Errors are read from the stream below; by default they would also be printed.
      onError: () => {},
    });
    for await (const part of result.stream) {
      silence.refresh();
      if (part.type === 'error') throw part.error;
      if (part.type === 'raw') hasReasoningField ||= usesReasoningField(part.rawValue);
      if (part.type === 'text-delta' && part.text) task.report({ type: 'text', text: part.text });
      if (part.type === 'text-delta' || part.type === 'reasoning-delta') received += part.text.length;
      if (part.type === 'tool-input-delta') received += part.delta.length;
    }
    const { text, toolCalls, finishReason, rawFinishReason, usage, response } = await result.finalStep;
    const inputTokens = usage.inputTokens || sent;
    const outputTokens = usage.outputTokens || roughTokens(received);
    counted = inputTokens + outputTokens;
    const verdict = verdictOf(finishReason, rawFinishReason);
    if (verdict === 'unfinished') return { fault: brokenOff };
    const message = messageToKeep(response.messages);
    return {
      model,
      text,
      calls: toolCalls.map((call) => ({
        id: call.toolCallId,
        name: call.toolName,
        input: call.invalid ? undefined : call.input,
      })),
      flaw: verdict === 'whole' ? undefined : verdict,
      message: message && hasReasoningField ? withReasoningField(message) : message,
      usage: { inputTokens, cachedInputTokens: usage.inputTokenDetails.cacheReadTokens ?? 0, outputTokens },
    };
  } catch (error) {
    signal.throwIfAborted();
    return { fault: attempt.signal.aborted ? stalled : faultOf(error, settings.key, pictures.length > 0) };
  } finally {
    clearTimeout(silence);
    attempt.abort();
    if (counted || received > 0 || signal.aborted) await task.spend(counted ?? sent + roughTokens(received));
  }
}
