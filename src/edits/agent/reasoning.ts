import type { AssistantModelMessage } from 'ai';

type Chunk = { choices?: { delta?: { reasoning?: unknown; reasoning_content?: unknown } }[] } | null | undefined;

/** Compatible servers stream a model's thoughts as either `reasoning` or `reasoning_content`. */
export function usesReasoningField(chunk: unknown): boolean {
  const delta = (chunk as Chunk)?.choices?.[0]?.delta;
  return Boolean(delta?.reasoning && !delta.reasoning_content);
}

/** The SDK hands all thoughts back as `reasoning_content`, for which Groq and Cerebras refuse the whole request. */
export function withReasoningField(message: AssistantModelMessage): AssistantModelMessage {
  if (typeof message.content === 'string') return message;
  const reasoning = message.content.map((part) => (part.type === 'reasoning' ? part.text : '')).join('');
  return {
    ...message,
    content: message.content.filter(({ type }) => type !== 'reasoning'),
    providerOptions: { ...message.providerOptions, openaiCompatible: { reasoning } },
  };
}
