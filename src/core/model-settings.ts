export const modelProviders = ['openai-compatible', 'anthropic', 'openai', 'google'] as const;

export interface ModelSettings {
  provider: (typeof modelProviders)[number];
  /** In order of preference; never empty. */
  models: string[];
  key?: string;
  /** Always set for `openai-compatible`; the others have a public default. */
  url?: string;
}
