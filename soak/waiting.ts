import { setTimeout as sleep } from 'node:timers/promises';

/** Whether the condition came to hold in time. One that throws does not hold. */
export async function comesTrue(seconds: number, condition: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(100)) {
    if (await Promise.try(condition).catch(() => false)) return true;
  }
  return false;
}

let underWay = 0;

/** Whether even the requests that were given up on have ended. */
export const isAllAnswered = () => underWay === 0;

export function within<Result>(seconds: number, work: Promise<Result>): Promise<Result> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`There was no answer in ${seconds} seconds.`)), seconds * 1000);
  underWay++;
  return Promise.race([work.finally(() => underWay--), late]).finally(() => clearTimeout(timer));
}
