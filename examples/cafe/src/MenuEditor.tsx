import type { SubmitEvent } from 'react';
import { createRecord, type Stored, updateRecord } from '@/lib/backend';
import { type Dish, price, sections, useAttempt } from './data';
import { Picture, Problem } from './parts';

export function MenuEditor({ menu }: { menu: Stored<Dish>[] }) {
  const { refusal, attempt } = useAttempt();

  function add(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const { euros, ...fields } = Object.fromEntries(new FormData(form));
    attempt(createRecord('menu', { ...fields, cents: Math.round(Number(euros) * 100) }).then(() => form.reset()));
  }

  return (
    <section>
      <h2 className="heading">The menu</h2>
      <ul className="panel divide-y divide-primary/10 py-1">
        {menu.map((dish) => (
          <li key={dish.id} className="flex flex-wrap items-center justify-end gap-3 py-3">
            <Picture dish={dish} />
            <p className="min-w-40 flex-1 font-semibold">
              {dish.name} <span className="block text-sm font-normal">{price(dish.cents)}</span>
            </p>
            <label className="quiet focus-within:outline-2">
              Photo
              <input
                type="file"
                accept="image/png,image/jpeg,image/webp"
                onChange={({ target }) => attempt(updateRecord<Dish>('menu', dish.id, { photo: target.files?.[0] }))}
                className="sr-only"
              />
            </label>
            <button
              type="button"
              onClick={() => attempt(updateRecord<Dish>('menu', dish.id, { soldOut: !dish.soldOut }))}
              className="quiet"
            >
              {dish.soldOut ? 'Back on sale' : 'Mark sold out'}
            </button>
          </li>
        ))}
      </ul>
      <Problem text={refusal} />
      <form onSubmit={add} className="panel mt-4 grid gap-3 sm:grid-cols-2">
        <label>
          Dish
          <input name="name" required maxLength={60} className="field" />
        </label>
        <label>
          Description
          <input name="about" maxLength={160} className="field" />
        </label>
        <label>
          Section
          <select name="section" className="field">
            {sections.map((section) => (
              <option key={section}>{section}</option>
            ))}
          </select>
        </label>
        <label>
          Price in euros
          <input name="euros" type="number" min="0" step="0.01" required className="field" />
        </label>
        <button type="submit" className="action sm:col-span-2">
          Add to the menu
        </button>
      </form>
    </section>
  );
}
