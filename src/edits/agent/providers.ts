import type { LanguageModel, streamText } from 'ai';
import type { ModelSettings } from '../../core/model-settings.ts';

/** A model with its provider's call settings. Never a bare id, which the SDK would send to its own gateway. */
type Connection = Pick<Parameters<typeof streamText>[0], 'providerOptions' | 'maxOutputTokens'> & {
  model: Exclude<LanguageModel, string>;
};

/** The key and address are always given: for a missing one, the SDK would take whatever the shell holds. */
export async function connect(
  { provider, key: apiKey = '', url }: ModelSettings,
  id: string,
  cacheKey: string,
): Promise<Connection> {
  switch (provider) {
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      const model = createAnthropic({ apiKey, baseURL: url ?? 'https://api.anthropic.com/v1' })(id);
      // For a model that it does not know, the SDK's own limit is too low to write a page in.
      return { model, maxOutputTokens: 32_000 };
    }
    case 'openai': {
      const { createOpenAI } = await import('@ai-sdk/openai');
      const model = createOpenAI({ apiKey, baseURL: url ?? 'https://api.openai.com/v1' }).responses(id);
      return { model, providerOptions: { openai: { store: false, promptCacheKey: cacheKey } } };
    }
    case 'google': {
      const { createGoogle } = await import('@ai-sdk/google');
      return {
        model: createGoogle({ apiKey, baseURL: url ?? 'https://generativelanguage.googleapis.com/v1beta' })(id),
      };
    }
    case 'openai-compatible': {
      if (!url) throw new Error('An OpenAI-compatible model has no address.');
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return { model: createOpenAICompatible({ name: 'compatible', apiKey, baseURL: url, includeUsage: true })(id) };
    }
  }
}
