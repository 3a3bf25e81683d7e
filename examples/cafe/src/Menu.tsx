import { useActionState, useState } from 'react';
import { SignInForm } from '@/components/SignInForm';
import { createRecord, useRecords, useUser } from '@/lib/backend';
import { linesOf, type Order, price, type Quantities, sections, useMenu } from './data';
import { Bill, Picture, Problem, Ticket } from './parts';

export function Menu() {
  const { user, loading } = useUser();
  const { menu, error } = useMenu();
  // An admin may read every order, so this asks for the person's own.
  const orders = useRecords<Order>(user && 'orders', { where: { owner: user?.id }, limit: 5 });
  const [basket, setBasket] = useState<Quantities>({});
  const onSale = menu.filter((dish) => !dish.soldOut);
  const quantities = Object.fromEntries(linesOf(basket, onSale).map(({ dish, count }) => [dish.id, count]));
  const isEmpty = Object.keys(quantities).length === 0;

  const [refusal, placeOrder, isSending] = useActionState(async (_: string, form: FormData) => {
    try {
      await createRecord<Order>('orders', { name: String(form.get('name')), quantities });
      setBasket({});
      return '';
    } catch (refused) {
      return (refused as Error).message;
    }
  }, '');

  return (
    <main>
      <div className="bg-primary text-primary-foreground">
        <div className="mx-auto max-w-6xl px-5 pt-8 pb-14">
          <h1 className="font-serif text-4xl sm:text-6xl">
            Order ahead, <em className="text-accent">skip the queue.</em>
          </h1>
          <p className="mt-4 text-lg opacity-85">This page tells you when it is ready. You pay at the counter.</p>
        </div>
      </div>
      <div className="mx-auto grid max-w-6xl grid-cols-1 items-start gap-10 px-5 py-10 lg:grid-cols-[1fr_22rem]">
        <div className="grid gap-8">
          <Problem text={(error ?? orders.error)?.message} />
          {sections.map((section) => (
            <section key={section}>
              <h2 className="heading">{section}</h2>
              <ul className="panel divide-y divide-primary/10 py-1">
                {menu
                  .filter((dish) => dish.section === section)
                  .map((dish) => (
                    <li key={dish.id} className="flex items-center gap-4 py-4">
                      <Picture dish={dish} />
                      <div className="flex-1">
                        <h3 className="font-semibold">{dish.name}</h3>
                        <p className="text-sm text-muted-foreground">{dish.about}</p>
                        <p className="text-sm font-medium">{dish.soldOut ? 'Sold out' : price(dish.cents)}</p>
                      </div>
                      {!dish.soldOut && (
                        <button
                          type="button"
                          aria-label={`Add ${dish.name}`}
                          onClick={() => setBasket({ ...basket, [dish.id]: (basket[dish.id] ?? 0) + 1 })}
                          className="quiet"
                        >
                          Add{basket[dish.id] && ` · ${basket[dish.id]}`}
                        </button>
                      )}
                    </li>
                  ))}
              </ul>
            </section>
          ))}
        </div>
        <aside>
          <h2 className="heading">Your order</h2>
          <div className="grid gap-4">
            <div className="panel grid gap-3">
              {isEmpty && <p className="text-muted-foreground">Add something from the menu.</p>}
              {!isEmpty && (
                <div>
                  <Bill quantities={quantities} menu={menu} />
                  <button type="button" onClick={() => setBasket({})} className="cursor-pointer text-sm underline">
                    Start again
                  </button>
                </div>
              )}
              {user && (
                <form action={placeOrder} className="grid gap-3">
                  <label>
                    Name to call out
                    <input name="name" required maxLength={40} className="field" />
                  </label>
                  <Problem text={refusal} />
                  <button type="submit" disabled={isEmpty || isSending} className="action">
                    Place order
                  </button>
                </form>
              )}
              {!user && !loading && <SignInForm />}
            </div>
            {orders.records.map((order) => (
              <Ticket key={order.id} order={order} menu={menu} />
            ))}
          </div>
        </aside>
      </div>
    </main>
  );
}
