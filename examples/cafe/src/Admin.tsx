import { SignInForm } from '@/components/SignInForm';
import { updateRecord, useRecords, useUser } from '@/lib/backend';
import { type Order, useAttempt, useMenu } from './data';
import { MenuEditor } from './MenuEditor';
import { Problem, Ticket } from './parts';

/** The rules in backend.json are what keep customers out. This only spares them a page of refusals. */
export function Admin() {
  const { user, isAdmin, loading } = useUser();
  if (isAdmin) return <Counter />;
  return (
    <main className="px-5 py-16">
      <div className="panel mx-auto max-w-sm">
        <h1 className="heading">Staff only</h1>
        {user && <p>This account is not one of the café's admins.</p>}
        {!user && !loading && <SignInForm allowSignUp={false} />}
      </div>
    </main>
  );
}

function Counter() {
  const { menu } = useMenu();
  const orders = useRecords<Order>('orders', { where: { status: { in: ['new', 'ready'] } }, sort: 'createdAt' });
  const { refusal, attempt } = useAttempt();

  function advance(id: string, status: Order['status']) {
    const next = status === 'new' ? 'ready' : 'collected';
    attempt(updateRecord<Order>('orders', id, { status: next }, { expect: { status } }));
  }

  return (
    <main className="mx-auto grid max-w-6xl grid-cols-1 items-start gap-10 px-5 py-10 lg:grid-cols-[22rem_1fr]">
      <section>
        <h1 className="heading">Open orders</h1>
        <Problem text={refusal || orders.error?.message} />
        <div className="grid gap-4">
          {orders.records.map((order) => (
            <Ticket key={order.id} order={order} menu={menu}>
              <button type="button" onClick={() => advance(order.id, order.status)} className="action w-full">
                {order.status === 'new' ? 'Mark ready' : 'Hand over'}
              </button>
            </Ticket>
          ))}
          {!orders.loading && orders.records.length === 0 && (
            <p className="panel text-muted-foreground">All caught up. New orders appear here.</p>
          )}
          {orders.hasMore && (
            <button type="button" onClick={orders.loadMore} className="action">
              Show more
            </button>
          )}
        </div>
      </section>
      <MenuEditor menu={menu} />
    </main>
  );
}
