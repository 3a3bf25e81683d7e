import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto';
import { Semaphore } from 'async-mutex';
import { requireUsablePassword } from '../../accounts/passwords.ts';

/** Stored with each hash, so that it can rise. */
const cost = { N: 16_384, r: 8, p: 3 };

/** Half of Node's thread pool, which leaves the rest to files and compression during a rush of sign-ins. */
const threads = new Semaphore(2);

function derive(password: string, salt: string, options: ScryptOptions): Promise<Buffer> {
  // Keyboards differ in how they compose an accented letter.
  const text = password.normalize('NFKC');
  return threads.runExclusive(
    () =>
      new Promise((resolve, reject) =>
        scrypt(text, salt, 32, options, (error, key) => (error ? reject(error) : resolve(key))),
      ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  requireUsablePassword(password);
  const salt = randomBytes(16).toString('hex');
  return ['scrypt', cost.N, cost.r, cost.p, salt, (await derive(password, salt, cost)).toString('hex')].join(':');
}

/** Takes as long with no hash as with one. */
export async function isPassword(password: string, hash: string | null | undefined): Promise<boolean> {
  const [, N = cost.N, r = cost.r, p = cost.p, salt = '', key] = hash?.split(':') ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'hex'));
}
