import type { ModelSettings } from '../core/model-settings.ts';
import { openText, type Seal, sealText } from '../core/seal.ts';

export type Destination = Pick<ModelSettings, 'provider' | 'url'>;

/** The destination is part of the seal, so a provider's key opens only for the address it was saved with. */
function sealFor(secret: string, { provider, url = '' }: Destination): Seal {
  return { secret, purpose: 'model key', context: `${provider} ${url}` };
}

export const sealKey = (secret: string, destination: Destination, key: string) =>
  sealText(sealFor(secret, destination), key);

/** Undefined if it was sealed with another secret, or for another destination. */
export const openKey = (secret: string, destination: Destination, sealedKey: string) =>
  openText(sealFor(secret, destination), sealedKey);
