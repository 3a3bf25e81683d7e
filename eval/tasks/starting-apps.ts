export const home = 'src/pages/Home.tsx';

export const cafe = {
  'src/data/menu.ts': `export const menu = [
  { name: 'Flat white', price: 4 },
  { name: 'Lemon tart', price: 12 },
  { name: 'Mint tea', price: 3 },
  { name: 'Rye sandwich', price: 9 },
];
`,
  'src/components/Footer.tsx': `export function Footer() {
  return <footer className="mt-12 text-sm">Juniper Café, 18 Mill Lane. Closed on Tuesdays.</footer>;
}
`,
  [home]: `import { Footer } from '@/components/Footer';
import { menu } from '@/data/menu';

export default function Home() {
  return (
    <main className="mx-auto w-[760px] p-8">
      <h1 className="text-4xl font-semibold">Juniper Café</h1>
      <section className="mt-8">
        <h2 className="text-2xl">Winter offer</h2>
        <p>A free biscuit with every hot drink.</p>
      </section>
      <h2 className="mt-8 text-2xl">Menu</h2>
      <ul>
        {menu.map(({ name, price }) => (
          <li key={name}>
            {name} €{price}
          </li>
        ))}
      </ul>
      <Footer />
    </main>
  );
}
`,
};

export const tickets = {
  'src/lib/price.ts': `const ticketPrice = 15;
const bookingFee = '2';

export const total = (count: number) => count * ticketPrice + bookingFee;
`,
  [home]: `import { useState } from 'react';
import { total } from '@/lib/price';

export default function Home() {
  const [count, setCount] = useState(1);
  return (
    <main className="p-8">
      <h1>Concert tickets</h1>
      <p>Each ticket is €15, and each order has a €2 booking fee.</p>
      <button onClick={() => setCount(count + 1)}>One more ticket</button>
      <p>Total: €{total(count)}</p>
    </main>
  );
}
`,
};

export const team = {
  [home]: `import { useState } from 'react';

const people = [{ name: 'Chef', skills: ['bread', 'soup'] }, { name: 'Apprentice' }];

export default function Home() {
  const [index, setIndex] = useState(0);
  const { name, skills } = people[index];
  return (
    <main className="p-8">
      <h1>{name}</h1>
      <p>Skills: {skills.join(', ')}</p>
      <button onClick={() => setIndex((index + 1) % people.length)}>Next person</button>
    </main>
  );
}
`,
};
