import { editedPath, homePage } from './edits.ts';

const words = `orders revenue invoices members visits refunds stock returns shipments tickets reviews bookings
  weekly open recent pending regional average total planned`.split(/\s+/);
const colours = ['slate', 'red', 'amber', 'emerald', 'teal', 'sky', 'indigo', 'violet', 'rose'];
const icons = ['Bell', 'Calendar', 'Clock', 'Heart', 'Mail', 'Search', 'Settings', 'Users'];
const charts = ['Bar', 'Line', 'Area'];

/** Whole numbers below a bound, the same for the same seed (Lehmer's generator). */
function seeded(seed: number): (bound: number) => number {
  let state = seed * 7919 + 1;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

function page(index: number, below: (bound: number) => number): string {
  const pick = (list: string[]) => list[below(list.length)];
  const phrase = (length: number) => Array.from({ length }, () => pick(words)).join(' ');
  const [icon, chart] = [icons[index % icons.length], charts[index % charts.length]];
  const rows = Array.from({ length: 8 }, (_, id) => `  { id: ${id}, name: '${phrase(2)}', value: ${below(900)} },`);
  const figure = () => `        <Card className="p-${2 + below(5)} bg-${pick(colours)}-${100 + below(3) * 100}">
          <CardHeader><CardTitle className="text-${pick(colours)}-${600 + below(4) * 100}">${phrase(2)}</CardTitle></CardHeader>
          <CardContent><p className="text-2xl font-semibold">{total + ${below(500)}}</p><p className="text-sm">${phrase(9)}</p></CardContent>
        </Card>`;

  return `import { ${icon} } from 'lucide-react';
import { useMemo, useState } from 'react';
import { ${chart}, ${chart}Chart, CartesianGrid, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { Button } from '@/components/ui/button';
import { Card, CardContent, CardHeader, CardTitle } from '@/components/ui/card';
import { Dialog, DialogContent, DialogTitle, DialogTrigger } from '@/components/ui/dialog';
import { Switch } from '@/components/ui/switch';
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs';

const rows: { id: number; name: string; value: number }[] = [
${rows.join('\n')}
];

export default function Page${index}() {
  const [largeOnly, setLargeOnly] = useState(false);
  const shown = useMemo(() => rows.filter((row) => !largeOnly || row.value > ${below(500)}), [largeOnly]);
  const total = shown.reduce((sum, row) => sum + row.value, 0);
  return (
    <div className="mx-auto max-w-5xl space-y-${2 + below(7)} px-4">
      <h1 className="flex items-center gap-2 text-2xl font-bold"><${icon} /> ${phrase(3)}</h1>
      <Switch checked={largeOnly} onCheckedChange={setLargeOnly} />
      <div className="grid gap-${2 + below(5)} md:grid-cols-3">
${[figure(), figure(), figure()].join('\n')}
      </div>
      <Tabs defaultValue="chart">
        <TabsList><TabsTrigger value="chart">Chart</TabsTrigger><TabsTrigger value="list">List</TabsTrigger></TabsList>
        <TabsContent value="chart">
          <ResponsiveContainer height={${200 + below(200)}}>
            <${chart}Chart data={shown}>
              <CartesianGrid /><XAxis dataKey="name" /><YAxis /><Tooltip /><${chart} dataKey="value" />
            </${chart}Chart>
          </ResponsiveContainer>
        </TabsContent>
        <TabsContent value="list">
          {shown.map((row) => (
            <p key={row.id} className="flex justify-between border-b py-2 hover:bg-${pick(colours)}-50">{row.name} <b>{row.value}</b></p>
          ))}
        </TabsContent>
      </Tabs>
      <Dialog>
        <DialogTrigger asChild><Button variant="outline">${phrase(2)}</Button></DialogTrigger>
        <DialogContent><DialogTitle>${phrase(3)}</DialogTitle><p>${phrase(20)}</p></DialogContent>
      </Dialog>
    </div>
  );
}
`;
}

/** A home page, dashboards up to `count` pages in all, and a router that imports every one. */
export function routedPages(count: number, seed: number): Record<string, string> {
  const below = seeded(seed);
  const indexes = Array.from({ length: count - 1 }, (_, index) => index + 1);
  return {
    ...Object.fromEntries(indexes.map((index) => [`src/pages/Page${index}.tsx`, page(index, below)])),
    [editedPath]: homePage('Welcome', 1000, []),
    'src/App.tsx': `import { BrowserRouter, Route, Routes } from 'react-router-dom';
import Home from '@/pages/Home';
${indexes.map((index) => `import Page${index} from '@/pages/Page${index}';`).join('\n')}

export default function App() {
  return (
    <BrowserRouter>
      <Routes>
        <Route path="/" element={<Home />} />
${indexes.map((index) => `        <Route path="/${index}" element={<Page${index} />} />`).join('\n')}
      </Routes>
    </BrowserRouter>
  );
}
`,
  };
}
