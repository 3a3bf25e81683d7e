import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { ModelSettings } from '../core/model-settings.ts';

export type Destination = Pick<ModelSettings, 'provider' | 'url'>;

const cipher = 'aes-256-gcm';
const nonceBytes = 12;
const tagBytes = 16;

/** The destination is part of the cipher's key, so a provider's key opens only for the address it was saved with. */
const cipherKey = (secret: string, { provider, url = '' }: Destination) =>
  Buffer.from(hkdfSync('sha256', secret, `${provider} ${url}`, 'model key', 32));

export function sealKey(secret: string, destination: Destination, key: string): string {
  const nonce = randomBytes(nonceBytes);
  const sealer = createCipheriv(cipher, cipherKey(secret, destination), nonce);
  const sealed = Buffer.concat([sealer.update(key), sealer.final()]);
  return Buffer.concat([nonce, sealer.getAuthTag(), sealed]).toString('base64');
}

/** Undefined if it was sealed with another secret, or for another destination. */
export function openKey(secret: string, destination: Destination, sealedKey: string): string | undefined {
  const bytes = Buffer.from(sealedKey, 'base64');
  const opener = createDecipheriv(cipher, cipherKey(secret, destination), bytes.subarray(0, nonceBytes));
  opener.setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes));
  try {
    return Buffer.concat([opener.update(bytes.subarray(nonceBytes + tagBytes)), opener.final()]).toString();
  } catch {
    return undefined;
  }
}
