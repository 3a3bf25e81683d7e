import { Coffee, Croissant, Soup } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Stored } from '@/lib/backend';
import { type Dish, linesOf, type Order, price, type Quantities } from './data';

const icons = { Coffee, Bakery: Croissant, Kitchen: Soup };
const statuses = {
  new: { label: 'Being made', colours: 'bg-accent' },
  ready: { label: 'Ready', colours: 'bg-primary text-primary-foreground' },
  collected: { label: 'Collected', colours: 'bg-background text-muted-foreground' },
};

export function Problem({ text }: { text?: string }) {
  return text ? (
    <p role="alert" className="my-3 text-destructive">
      {text}
    </p>
  ) : null;
}

export function Picture({ dish }: { dish: Dish }) {
  const Icon = icons[dish.section];
  const frame = 'size-14 shrink-0 rounded-xl';
  if (dish.photo) return <img src={dish.photo.url} alt={dish.name} className={`${frame} object-cover`} />;
  return <Icon strokeWidth={1.5} className={`${frame} bg-accent/60 p-3.5 text-primary`} />;
}

export function Bill({ quantities, menu }: { quantities: Quantities; menu: Stored<Dish>[] }) {
  const lines = linesOf(quantities, menu);
  return (
    <dl className="my-3 grid gap-1 tabular-nums *:flex *:justify-between *:gap-3">
      {lines.map(({ dish, count }) => (
        <div key={dish.id}>
          <dt>
            {count} × {dish.name}
          </dt>
          <dd>{price(count * dish.cents)}</dd>
        </div>
      ))}
      <div className="mt-1 border-t border-dashed border-input pt-2 font-semibold">
        <dt>Total</dt>
        <dd>{price(lines.reduce((sum, { dish, count }) => sum + count * dish.cents, 0))}</dd>
      </div>
    </dl>
  );
}

export function Ticket({ order, menu, children }: { order: Order; menu: Stored<Dish>[]; children?: ReactNode }) {
  const { label, colours } = statuses[order.status];
  return (
    <article className="panel">
      <header className="flex items-center justify-between gap-3">
        <h3 className="font-semibold wrap-anywhere">For {order.name}</h3>
        <span className={`shrink-0 rounded-full px-3 py-1 text-sm font-medium ${colours}`}>{label}</span>
      </header>
      <Bill quantities={order.quantities} menu={menu} />
      {children}
    </article>
  );
}
