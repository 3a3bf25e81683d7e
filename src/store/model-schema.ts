import type { ModelSettings } from '../core/model-settings.ts';

export interface ModelTables {
  /** `models` is a JSON list. */
  savedModel: {
    id: 1;
    provider: ModelSettings['provider'];
    models: string;
    url: string | null;
    sealedKey: string | null;
  };
}
