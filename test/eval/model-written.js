// Model-written: a model's replies to the editing agent's captured prompts, written without seeing the judges.

const home = 'src/pages/Home.tsx';
const app = 'src/App.tsx';
const swap = (path, find, replace) => ({ path, find, replace });
const change = (...changes) => ({ calls: [{ name: 'change_files', input: { changes } }] });
const before = (path, find, added) => swap(path, find, `${added}\n${find}`);

const plants = `export const plants = [
  { slug: 'fern', name: 'Fern', price: 8 },
  { slug: 'cactus', name: 'Cactus', price: 5 },
];
`;

const basketStore = `export const readBasket = (): string[] => JSON.parse(localStorage.getItem('basket') ?? '[]');
export const addToBasket = (slug: string) => localStorage.setItem('basket', JSON.stringify([...readBasket(), slug]));
`;

const layout = `import { Link, Outlet } from 'react-router-dom';

export function Layout() {
  return (
    <div className="mx-auto max-w-5xl px-5">
      <nav className="flex gap-6 border-b font-medium text-primary">
        <Link className="py-4" to="/">All plants</Link>
        <Link className="py-4" to="/basket">Basket</Link>
      </nav>
      <Outlet />
    </div>
  );
}
`;

const catalogue = `import { Link } from 'react-router-dom';
import { plants } from '@/data/plants';

export default function Home() {
  return (
    <main className="py-12">
      <h1 className="font-serif text-4xl">Plants for your home</h1>
      <ul className="mt-8 grid gap-4 sm:grid-cols-2">
        {plants.map(({ slug, name, price }) => (
          <li key={slug} className="rounded-xl border bg-card p-6">
            <Link className="text-2xl text-primary underline" to={'/plants/' + slug}>{name}</Link>
            <p>€{price}</p>
          </li>
        ))}
      </ul>
    </main>
  );
}
`;

const plantPage = `import { useState } from 'react';
import { useParams } from 'react-router-dom';
import { Button } from '@/components/ui/button';
import { plants } from '@/data/plants';
import { addToBasket } from '@/lib/basket';
import NotFound from '@/pages/NotFound';

export default function Plant() {
  const { slug } = useParams();
  const [added, setAdded] = useState(0);
  const plant = plants.find((each) => each.slug === slug);
  if (!plant) return <NotFound />;
  return (
    <main className="space-y-4 py-12">
      <h1 className="font-serif text-4xl">{plant.name}</h1>
      <p>€{plant.price}, with free delivery</p>
      <Button onClick={() => { addToBasket(plant.slug); setAdded(added + 1); }}>Add to basket</Button>
      <p role="status">{added > 0 && added + ' added.'}</p>
    </main>
  );
}
`;

const basketPage = `import { plants } from '@/data/plants';
import { readBasket } from '@/lib/basket';

export default function Basket() {
  const items = readBasket().flatMap((slug) => plants.filter((plant) => plant.slug === slug));
  return (
    <main className="space-y-4 py-12">
      <h1 className="font-serif text-4xl">Basket</h1>
      {items.length === 0 ? <p>Your basket is empty</p> : (
        <>
          <ul>{items.map(({ name, price }, index) => <li key={index}>{name} €{price}</li>)}</ul>
          <p className="text-muted-foreground">Delivery is free.</p>
          <p className="text-2xl">Total: €{items.reduce((sum, { price }) => sum + price, 0)}</p>
        </>
      )}
    </main>
  );
}
`;

const allergies = `<Dialog>
  <DialogTrigger asChild><Button variant="outline" className="mt-6">Allergies</Button></DialogTrigger>
  <DialogContent>
    <DialogTitle>Allergies</DialogTitle>
    <DialogDescription>Our kitchen handles nuts</DialogDescription>
  </DialogContent>
</Dialog>`;

const story = `export default function Story() {
  return (
    <main className="mx-auto max-w-3xl p-8">
      <h1 className="text-4xl font-semibold">How we began</h1>
    </main>
  );
}
`;

/** For each task, the replies in order. */
export const modelWritten = {
  'wrong-total': [
    change(swap('src/lib/price.ts', "bookingFee = '2'", 'bookingFee = 2')),
    { text: 'The booking fee was text, so it was joined to the price. It is now added, and one ticket comes to €17.' },
  ],
  'crash-on-click': [
    change(swap(home, "skills.join(', ')", "skills?.join(', ') ?? 'none yet'")),
    { text: 'The apprentice has no skills listed, which broke the page. It now says "none yet" for them.' },
  ],
  dialog: [
    change(
      before(
        home,
        "import { menu } from '@/data/menu';",
        `import { Button } from '@/components/ui/button';
import { Dialog, DialogContent, DialogDescription, DialogTitle, DialogTrigger } from '@/components/ui/dialog';`,
      ),
      before(home, '<Footer />', allergies),
    ),
    { text: 'An "Allergies" button under the menu opens the notice, and Escape closes it.' },
  ],
  'new-page': [
    change(
      { path: 'src/pages/Story.tsx', content: story },
      before(app, "import NotFound from '@/pages/NotFound';", "import Story from '@/pages/Story';"),
      before(app, '<Route path="*"', '<Route path="/story" element={<Story />} />'),
      before(home, "import { Footer } from '@/components/Footer';", "import { Link } from 'react-router-dom';"),
      before(home, '<Footer />', '<Link to="/story" className="mt-6 block text-primary underline">Our story</Link>'),
    ),
    { text: 'I added the page "How we began", linked from the home page. Tell me the story, and I will add it.' },
  ],
  shop: [
    {
      calls: [
        { name: 'get_guide', input: { topic: 'design' } },
        { name: 'read_file', input: { path: 'src/index.css' } },
      ],
    },
    change(
      { path: 'src/data/plants.ts', content: plants },
      { path: 'src/lib/basket.ts', content: basketStore },
      { path: 'src/components/Layout.tsx', content: layout },
      { path: home, content: catalogue },
      { path: 'src/pages/Plant.tsx', content: plantPage },
      { path: 'src/pages/Basket.tsx', content: basketPage },
      swap('src/index.css', '--primary: #4f46d6', '--primary: #276139'),
      before(
        app,
        "import Home from '@/pages/Home';",
        `import { Layout } from '@/components/Layout';
import Basket from '@/pages/Basket';
import Plant from '@/pages/Plant';`,
      ),
      before(
        app,
        '<Route path="/" ',
        `<Route element={<Layout />}>
<Route path="/plants/:slug" element={<Plant />} />
<Route path="/basket" element={<Basket />} />`,
      ),
      before(app, '</Routes>', '</Route>'),
    ),
    { text: 'The shop has a page for each plant, and a basket that adds them up and is kept in this browser.' },
  ],
};
