import type { Input } from '../../api/operations.ts';

export type Provider = Input<'save_model'>['provider'];

export const providers: Record<Provider, { name: string; about: string; example: string }> = {
  anthropic: { name: 'Anthropic', about: 'Claude', example: 'claude-sonnet-4-5' },
  openai: { name: 'OpenAI', about: 'GPT', example: 'gpt-5' },
  google: { name: 'Google', about: 'Gemini', example: 'gemini-2.5-pro' },
  'openai-compatible': { name: 'Another server', about: 'Ollama, OpenRouter…', example: 'qwen3-coder' },
};
