import type { Locator, Page } from 'playwright-core';

export interface Evidence {
  /** The app's first page, loaded. */
  page: Page;
  /** The model's reply to the last instruction. */
  answer: string;
  /** What `measure` gave before the last instruction. */
  before: number;
}

export interface Task {
  name: string;
  /** Written over the starter before the first instruction. */
  files?: Record<string, string>;
  /** Each is one edit. */
  instructions: string[];
  changesNothing?: true;
  measure?(page: Page): Promise<number>;
  /** Throws unless the app does what was asked. It relies only on roles and text that the instructions or the starting app give. */
  judge(evidence: Evidence): Promise<void>;
}

/** Ignores case and spacing, and a number does not match inside a longer one. */
const phrase = (words: string) =>
  new RegExp(`${/^\d/.test(words) ? '(?<!\\d)' : ''}${literal(words)}${/\d$/.test(words) ? '(?!\\d)' : ''}`, 'i');
const literal = (words: string) => words.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll(' ', '\\s*');
const shown = (locator: Locator) => locator.filter({ visible: true }).first();

export const text = (page: Page, words: string) => shown(page.getByText(phrase(words)));
export const heading = (page: Page, name: string) => shown(page.getByRole('heading', { name }));
export const button = (page: Page, name: string) => shown(page.getByRole('button', { name }));
export const link = (page: Page, name: string) => shown(page.getByRole('link', { name }));
export const field = (page: Page, label: string) => shown(page.getByLabel(label).and(page.locator('input, textarea')));

export async function see(page: Page, ...phrases: string[]): Promise<void> {
  for (const words of phrases) await text(page, words).waitFor();
}

export async function miss(page: Page, ...phrases: string[]): Promise<void> {
  for (const words of phrases) await text(page, words).waitFor({ state: 'hidden' });
}

export const visit = (page: Page, path: string) => page.goto(new URL(path, page.url()).href);
