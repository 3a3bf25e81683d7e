import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstMessage } from '../../src/edits/agent/prompt.ts';
import { taskOver } from './harness.js';

const shownIn = (message) => [...message.matchAll(/<file path="(.+)">/g)].map(([, path]) => path);

test('holds the name, the notes, the files and the likeliest contents', async () => {
  const files = {
    '.env': 'PRICE=1',
    'public/price.png': undefined,
    'src/App.tsx': 'routes',
    'src/components/PriceList.tsx': 'list',
    'src/components/ui/card.tsx': 'price',
    'src/data.ts': 'Espresso: 2',
    'src/other.ts': 'unrelated',
  };
  const message = await firstMessage(taskOver(files, { instruction: 'Raise espresso price', knowledge: 'Use euros.' }));
  for (const part of ['Corner café', 'Use euros.', 'Espresso: 2', ...Object.keys(files)])
    expect(message).toContain(part);
  expect(shownIn(message)).toEqual(['src/components/PriceList.tsx', 'src/App.tsx', 'src/data.ts']);
});

test('stays small for 2,000 files, and still shows the one that is named', async () => {
  const entries = Array.from({ length: 2000 }, (_, n) => [`src/pages/Page${n}.tsx`, 'a title '.repeat(700)]);
  const instruction = 'Change the title in Page1999.tsx';
  const message = await firstMessage(taskOver(Object.fromEntries(entries), { instruction }));
  expect(message.length).toBeLessThan(24_000);
  expect(message).toContain('and 1800 more');
  expect(shownIn(message)[0]).toBe('src/pages/Page1999.tsx');
});

test('ends with the instruction, exactly as given', async () => {
  const property = fc.property(fc.string({ unit: 'binary', minLength: 1 }), async (instruction) => {
    const message = await firstMessage(taskOver({ 'src/App.tsx': 'Hello' }, { instruction }));
    expect(message.endsWith(`\n${instruction}`)).toBe(true);
  });
  await fc.assert(property, { seed: 7 });
});
