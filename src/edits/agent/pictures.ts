import type { ModelMessage } from 'ai';
import { quote } from '../../core/text.ts';
import type { AgentPicture } from '../types.ts';

/** Providers scale a picture down and charge roughly this much, however many bytes it has. */
export const tokensOfPicture = 1600;

/** Otherwise OpenAI's newer models take a picture at its full size, and refuse one of over 30 megapixels. */
const scaledDown = { openai: { imageDetail: 'high' } };

/** Pictures join the first message only as it is sent, so that checkpoints and trimming deal with text alone. */
export function withPictures(messages: ModelMessage[], pictures: AgentPicture[]): ModelMessage[] {
  const [first, ...rest] = messages;
  if (pictures.length === 0 || typeof first?.content !== 'string') return messages;
  const shown = pictures.flatMap(({ name, mediaType, base64 }) => [
    { type: 'text' as const, text: `The attached picture ${quote(name)}:` },
    { type: 'file' as const, mediaType, data: base64, providerOptions: scaledDown },
  ]);
  return [{ role: 'user', content: [...shown, { type: 'text', text: first.content }] }, ...rest];
}
