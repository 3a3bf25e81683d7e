import { afterAll, expect, test } from 'vitest';
import { app, html, openBuilder, starterFiles } from './support.js';

const builder = openBuilder();
afterAll(() => builder.close());

const withScript = (tag) => ({ 'index.html': html.replace('<head>', `<head>${tag}`) });
const cdn = withScript('<script src="https://cdn.example/a.js"></script>');
const card = { 'src/ui/Price.tsx': 'export default function Price() {}\nexport const money = 1' };

test.each([
  [`import { TaxiIcon } from 'lucide-react'; TaxiIcon()`, 'The nearest: CarTaxiFront'],
  [`import { useStat } from 'react'; useStat()`, 'The nearest: useState'],
  [`import './Price'`, 'The nearest: src/ui/Price.tsx', card],
  [`import './ui/Prices'`, 'The nearest: src/ui/Price.tsx', card],
  ['useState(0)', `import { useState } from 'react';`],
  ['React.useState(0)', `import React from 'react';`],
  ['console.log(<Link to="/" />)', `import { Link } from 'react-router-dom';`],
  ['console.log(<Lock />)', `import { Lock } from 'lucide-react';`],
  ['new Map(); console.log(<Map />)', `import { Map } from 'lucide-react';`],
  ['console.log(<Price />)', `import Price from '@/ui/Price';`, card],
  ['money + 1', `import { money } from '@/ui/Price';`, card],
  ['data + 1', 'Import it, declare it'],
  ['total = 1', '"total" is used but never'],
  ['require("a")', 'Write import name from', cdn],
  ['module.exports = 1', 'export default'],
  ['exports.a = 1', 'export default'],
  ['process.cwd()', 'import.meta.env'],
  ['console.log(<Chart />)', '<Chart> is used', cdn],
  ['useEffect()', `import { useEffect } from 'react';`, cdn],
  ['gtag()', '"gtag"', withScript('<script>var theme</script><script type="application/ld+json">"gtag"</script>')],
  ['gtag()', '"gtag"', { 'src/other.ts': 'declare const gtag: any; export {}' }],
])('%s is a problem that says: %s', async (code, words, others) => {
  const { problems, fixes } = await builder.build(app(`interface A {}\r\n${code}`, others));
  expect(problems).toEqual([{ path: 'src/main.tsx', line: 2, message: expect.stringContaining(words) }]);
  expect(fixes).toBeUndefined();
});

test.each([
  ['new Image(); fetch(location.href, structuredClone(undefined)); new webkitSpeechRecognition(); root.remove()'],
  ['if (typeof gtag === "function") gtag()'],
  ['if (window.gtag) gtag()'],
  ['if (typeof exports === "object") module.exports = 1'],
  ['console.log(process.env.NODE_ENV, process.env.OTHER)'],
  ['declare const gtag: any; declare function fbq(): void; gtag(fbq)'],
  ['gtag()', { 'src/types.ts': 'declare global { var gtag: any } export {}' }],
  [
    'google.maps(L, fbq)',
    { 'a.d.ts': 'declare namespace google.maps {} declare const L: any; interface Window { fbq: 1 }' },
  ],
  ['import "./a"; one(two)', { 'src/a.ts': '(window as any).one = 1; Object.assign(globalThis, { two: 2 })' }],
  ['new Chart(L.map(), Calendar.make(), confetti())', cdn],
  ['gtag()', withScript('<script>function gtag() {}</script>')],
  ['document.createElement("script").onload = () => Stripe()'],
  [
    'enum E { A, B = A } namespace N { export const a = E.B } class C { a = 1; static { N.a } f() { return arguments } }',
  ],
])('%s is no problem', async (code, others) => {
  expect((await builder.build(app(code, others))).problems).toEqual([]);
});

test('a name is checked on a lazy page, and not in a file that nothing reaches', async () => {
  const files = app(`export default () => import('./Late')`, {
    'src/Late.tsx': '\n\nexport default () => gone',
    'src/Old.tsx': 'lost',
  });
  expect((await builder.build(files)).problems).toMatchObject([{ path: 'src/Late.tsx', line: 3 }]);
});

test('the starter has nothing to report or fix', async () => {
  expect(await builder.build(starterFiles())).toMatchObject({ problems: [], fixes: undefined });
});
