import type { ModelMessage } from 'ai';
import { clip } from '../../core/text.ts';
import type { AgentTask } from '../types.ts';
import { firstMessage, trimmedNote } from './prompt.ts';

/** In characters, since each model counts tokens in its own way. */
export const sizeOf = (value: unknown) => JSON.stringify(value).length;

/** A call and its results stay or go together: providers refuse one without the other. */
function exchangesOf(messages: ModelMessage[]): ModelMessage[][] {
  const exchanges: ModelMessage[][] = [];
  for (const message of messages) {
    if (message.role === 'tool') exchanges.at(-1)?.push(message);
    else exchanges.push([message]);
  }
  return exchanges;
}

function shortened(message: ModelMessage, room: number): ModelMessage {
  const cut = (text: string, length: number) =>
    text.length <= length
      ? text
      : `${clip(text, Math.max(Math.floor(length), 100))} [Cut to fit your context. Use search_files, or read on with offset.]`;
  if (message.role === 'user' && typeof message.content === 'string') {
    return { ...message, content: cut(message.content, room) };
  }
  if (message.role !== 'tool') return message;
  const content = message.content.map((part) =>
    part.type === 'tool-result' && (part.output.type === 'text' || part.output.type === 'error-text')
      ? { ...part, output: { ...part.output, value: cut(part.output.value, room / message.content.length) } }
      : part,
  );
  return { ...message, content };
}

/**
 * The conversation in about `room` characters: the instruction, with the likely files as they are now, and the newest
 * exchanges. What is dropped costs no work, because the draft holds every change.
 */
export async function trimmed(messages: ModelMessage[], task: AgentTask, room: number): Promise<ModelMessage[]> {
  const exchanges = exchangesOf(messages.slice(1));
  const changed = task.changedFiles();
  const isUnderWay = exchanges.length > 0 || changed.length > 0;
  const opening = await firstMessage(task, isUnderWay ? room / 3 : room);
  const first: ModelMessage = { role: 'user', content: isUnderWay ? `${opening}\n\n${trimmedNote(changed)}` : opening };

  let left = room - sizeOf(first);
  const kept: ModelMessage[] = [];
  for (const whole of exchanges.toReversed()) {
    const isNewest = kept.length === 0;
    const exchange = isNewest && sizeOf(whole) > left ? whole.map((message) => shortened(message, left * 0.6)) : whole;
    left -= sizeOf(exchange);
    // What the server last asked for is never dropped.
    if (left < 0 && !(isNewest && exchange[0]?.role === 'user')) break;
    kept.unshift(...exchange);
  }
  return [first, ...kept];
}
