import { cafe, home, team, tickets } from '../../eval/tasks/starting-apps.ts';

const swap = (path, find, replace) => ({ path, find, replace });
const page = (state, view) => ({
  path: home,
  content: `import { useState } from 'react';
export default function Home() {
  ${state}
  return <main>${view}</main>;
}`,
});
const onCafe = (find, replace) => swap(home, find, replace);
const beforeFooter = (view) => onCafe('<Footer />', `${view}<Footer />`);
const cafeState = (state) =>
  onCafe(
    'export default function Home() {',
    `import { useState } from 'react';\nexport default function Home() {\n${state}`,
  );
const input = (label, name) =>
  `<label>${label}<input onChange={(e) => set({ ...v, ${name}: e.target.value })} /></label>`;

/** For each task, one entry for each instruction: the changes that carry it out, or the answer. */
export const solutions = {
  'one-word': [[swap(home, 'your idea', 'your story')]],
  'tab-title': [[swap('index.html', 'tab-title', 'Harbour Books')]],
  rename: [[home, 'src/components/Footer.tsx'].map((path) => swap(path, 'Juniper', 'Rowan'))],
  'remove-section': [[{ path: home, content: cafe[home].replace(/<section.*<\/section>/s, '') }]],
  'make-it-bigger': [[beforeFooter('<button className="p-1">Order now</button>')], [onCafe('"p-1"', '"p-4"')]],
  'second-thoughts': [
    [swap('src/data/menu.ts', '];', "{ name: 'Plum cake', price: 6 }];")],
    [swap('src/data/menu.ts', 'price: 6', 'price: 7')],
  ],
  question: ['It says that you are closed on Tuesdays.'],
  'wrong-total': [[{ path: 'src/lib/price.ts', content: tickets['src/lib/price.ts'].replace("'2'", '2') }]],
  'crash-on-click': [[{ path: home, content: team[home].replace('skills.join', 'skills?.join') }]],
  'fit-a-phone': [[onCafe('w-[760px]', 'max-w-3xl')]],
  counter: [
    [
      page(
        'const [n, set] = useState(0);',
        `<p>Laps: <b>{n}</b></p><button onClick={() => set(n + 1)}>Add lap</button>
    <button disabled={!n} onClick={() => set(n - 1)}>Take back</button>`,
      ),
    ],
  ],
  search: [
    [
      cafeState(
        "const [v, set] = useState({ q: '' }); const found = menu.filter((m) => m.name.toLowerCase().includes(v.q.toLowerCase()));",
      ),
      onCafe('menu.map', 'found.map'),
      beforeFooter(`${input('Search', 'q')}{!found.length && <p>Nothing found</p>}`),
    ],
  ],
  sort: [
    [
      cafeState('const [items, set] = useState(menu);'),
      onCafe('menu.map', 'items.map'),
      beforeFooter('<button onClick={() => set(menu.toSorted((a, b) => a.price - b.price))}>Cheapest first</button>'),
    ],
  ],
  dialog: [
    [
      beforeFooter(`<button onClick={() => document.querySelector('dialog').showModal()}>Allergies</button>
    <dialog>Our kitchen handles nuts</dialog>`),
    ],
  ],
  form: [
    [
      cafeState("const [v, set] = useState({}); const [note, say] = useState('');"),
      beforeFooter(`${input('Your name', 'name')}${input('Message', 'text')}<p>{note}</p>
      <button onClick={() => say(v.text ? 'Thank you, ' + v.name : 'Please write a message')}>Send</button>`),
    ],
  ],
  calculator: [
    [
      page(
        'const [v, set] = useState({ bill: 0, tip: 0, n: 1 });',
        `${input('Bill', 'bill')}${input('Tip percent', 'tip')}${input('People', 'n')}
    <p>Each pays</p><p>€{((v.bill * (1 + v.tip / 100)) / v.n).toFixed(2)}</p>`,
      ),
    ],
  ],
  'saved-list': [
    [
      page(
        `const [v, set] = useState({}); const [all, show] = useState(JSON.parse(localStorage.tasks ?? '{}'));
    const save = (name, done) => { const next = { ...all, [name]: done }; localStorage.tasks = JSON.stringify(next); show(next); };`,
        `${input('New task', 'name')}<button onClick={() => save(v.name, false)}>Add task</button>
    {Object.entries(all).map(([name, done]) => <label key={name}><input type="checkbox" checked={done} onChange={() => save(name, !done)} />{name}</label>)}
    <p>{Object.values(all).filter((done) => !done).length} left</p>`,
      ),
    ],
  ],
  quiz: [
    [
      page(
        `const [given, set] = useState([]);
    const now = [['Which planet is largest?', 'Jupiter', 'Mars'], ['Which metal is liquid?', 'Mercury', 'Copper']][given.length];`,
        `{now ? <><h1>{now[0]}</h1>{[1, 2].map((i) => <button key={i} onClick={() => set([...given, i])}>{now[i]}</button>)}</>
      : <><p>Score: {given.filter((i) => i === 1).length} of 2</p><button onClick={() => set([])}>Play again</button></>}`,
      ),
    ],
  ],
  'new-page': [
    [
      swap('src/App.tsx', '<Routes>', '<Routes><Route path="/story" element={<h1>How we began</h1>} />'),
      beforeFooter('<a href="/story">Our story</a>'),
    ],
  ],
  shop: [
    [
      {
        path: 'src/App.tsx',
        content: `import { useState } from 'react';
import { BrowserRouter, Link, Route, Routes } from 'react-router-dom';
const prices = { Fern: 8, Cactus: 5 };
const names = Object.keys(prices);
const pathOf = (name) => '/plants/' + name.toLowerCase();
export default function App() {
  const [basket, set] = useState([]);
  const total = basket.reduce((sum, name) => sum + prices[name], 0);
  return <BrowserRouter><Link to="/">All plants</Link> <Link to="/basket">Basket</Link><Routes>
    <Route path="/" element={names.map((name) => <p key={name}><Link to={pathOf(name)}>{name}</Link></p>)} />
    {names.map((name) => <Route key={name} path={pathOf(name)} element={<><h1>{name}</h1><button onClick={() => set([...basket, name])}>Add to basket</button></>} />)}
    <Route path="/basket" element={<p>{total ? basket.join(', ') + '. Total: €' + total : 'Your basket is empty'}</p>} />
  </Routes></BrowserRouter>;
}`,
      },
    ],
  ],
};

/** The model's replies in edits that go this way. */
export const repliesFor = (edits) =>
  edits.flatMap((changes) =>
    typeof changes === 'string'
      ? { text: changes }
      : [{ calls: [{ name: 'change_files', input: { changes } }] }, { text: 'Done.' }],
  );
