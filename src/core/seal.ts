import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

/** All three go into the cipher's key, so a sealed text opens only where they are the same. */
export interface Seal {
  secret: string;
  purpose: string;
  context: string;
}

const cipher = 'aes-256-gcm';
const nonceBytes = 12;
const tagBytes = 16;

const cipherKey = ({ secret, context, purpose }: Seal) => Buffer.from(hkdfSync('sha256', secret, context, purpose, 32));

export function sealText(seal: Seal, text: string): string {
  const nonce = randomBytes(nonceBytes);
  const sealer = createCipheriv(cipher, cipherKey(seal), nonce);
  const sealed = Buffer.concat([sealer.update(text), sealer.final()]);
  return Buffer.concat([nonce, sealer.getAuthTag(), sealed]).toString('base64');
}

/** Undefined if it has another seal. */
export function openText(seal: Seal, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64');
  const opener = createDecipheriv(cipher, cipherKey(seal), bytes.subarray(0, nonceBytes));
  opener.setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes));
  try {
    return Buffer.concat([opener.update(bytes.subarray(nonceBytes + tagBytes)), opener.final()]).toString();
  } catch {
    return undefined;
  }
}
