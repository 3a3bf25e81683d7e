import { timingSafeEqual } from 'node:crypto';

/** Compares a signed text with the one that we would sign, in a time that tells nothing of where they differ. */
export function isGenuine(given: string, signed: string): boolean {
  const [givenBytes, signedBytes] = [Buffer.from(given), Buffer.from(signed)];
  return givenBytes.length === signedBytes.length && timingSafeEqual(givenBytes, signedBytes);
}
