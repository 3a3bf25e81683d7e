import type { ModelMessage } from 'ai';
import { quote } from '../../core/text.ts';
import type { AgentPicture } from '../types.ts';

/** Providers scale a picture down and charge about this much at most, however many bytes it has. */
export const tokensOfPicture = 1600;

/** Pictures join the first message only as it is sent, so that checkpoints and trimming deal with text alone. */
export function withPictures(messages: ModelMessage[], pictures: AgentPicture[]): ModelMessage[] {
  const [first, ...rest] = messages;
  if (pictures.length === 0 || typeof first?.content !== 'string') return messages;
  const shown = pictures.flatMap(({ name, mediaType, base64 }) => [
    { type: 'text' as const, text: `The attached picture ${quote(name)}:` },
    { type: 'file' as const, mediaType, data: base64 },
  ]);
  return [{ role: 'user', content: [...shown, { type: 'text', text: first.content }] }, ...rest];
}
