import { eachRecord } from '../backend/records/read.ts';
import type { Space } from '../backend/space.ts';
import { listAppUsers } from '../backend/users/users.ts';
import { limits } from '../core/limits.ts';

/** An escape, as in JSON or an address, parts words as the character that it stands for would. */
const escapeOrWord = /\\[nrt]|%[0-7][\da-f]|([\p{L}\p{N}]+)/giu;

const phraseWords = 3;
const shortestPhrase = 4;

const wordsIn = (text: string) => [...text.matchAll(escapeOrWord)].filter((match) => match[1]);
const phraseOf = (words: RegExpExecArray[]) => words.map(([word]) => word.toLowerCase()).join(' ');

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/** What people typed. Seeds, choices and defaults are the app's own words. */
async function typedTexts(space: Space): Promise<string[]> {
  const { collections } = space.definition;
  const own = new Set(textsIn([...collections.values()].map(({ seed, fields }) => [seed, [...fields.values()]])));
  const { users } = await listAppUsers(space, 0, limits.app.users);
  const texts = users.map(({ email }) => email);
  for await (const { collection, record } of eachRecord(space)) {
    for (const name of collections.get(collection)?.fields.keys() ?? []) {
      for (const text of textsIn(record[name])) if (!own.has(text)) texts.push(text);
    }
  }
  return texts;
}

/**
 * Gives a function that takes the records' text out of an error or a log line, which a model would take for the
 * server's word. It matches runs of words, because a message often quotes only a part of a value.
 */
export async function recordBlanker(space: Space): Promise<(text: string) => string> {
  const texts = await typedTexts(space);
  let typed: { whole: Set<string>; joined: string } | undefined;

  function isTyped(words: RegExpExecArray[]): boolean {
    if (!typed) {
      const phrases = texts.map((text) => phraseOf(wordsIn(text)));
      typed = { whole: new Set(phrases), joined: ` ${phrases.join(' \n ')} ` };
    }
    const phrase = phraseOf(words);
    if (phrase.length < shortestPhrase) return false;
    return typed.whole.has(phrase) || (words.length === phraseWords && typed.joined.includes(` ${phrase} `));
  }

  return (text) => {
    const words = wordsIn(text);
    let [blanked, copiedTo, hiddenWords] = ['', 0, -1];
    for (const [index, word] of words.entries()) {
      const run = [phraseWords, 2, 1].map((length) => words.slice(index, index + length)).find(isTyped);
      const last = run?.at(-1);
      if (!run || !last) continue;
      if (index > hiddenWords) blanked += `${text.slice(copiedTo, word.index)}<record text>`;
      copiedTo = Math.max(copiedTo, last.index + last[0].length);
      hiddenWords = Math.max(hiddenWords, index + run.length);
    }
    return blanked + text.slice(copiedTo);
  };
}
