import { useState } from 'react';
import { SignInForm } from '@/components/SignInForm';
import { type BackendError, createRecord, signOut, useRecords, useUser } from '@/lib/backend';
import { type Item, Row } from './Row';

const card = 'rounded-3xl bg-card p-5 shadow-xl shadow-primary/10 sm:p-8';

export function List() {
  const { user, loading } = useUser();
  const items = useRecords<Item>('items', { sort: 'createdAt', total: true });
  const [refusal, setRefusal] = useState('');
  const problem = refusal || items.error?.message;

  async function attempt(change: Promise<unknown>) {
    setRefusal('');
    await change.catch(({ code, message }: BackendError) =>
      setRefusal(code === 'conflict' ? 'Someone else was just ahead of you.' : message),
    );
  }

  return (
    <>
      <div className="gingham h-40" />
      <main className="mx-auto -mt-24 grid max-w-2xl grid-cols-1 gap-6 px-4 pb-16">
        <section className={card}>
          <h1 className="font-serif text-4xl font-bold tracking-tight">Picnic on Saturday</h1>
          <p className="mt-2 text-muted-foreground">
            {items.total === undefined ? 'Fetching the list…' : `${items.total} on the list. Who brings what?`}
          </p>
          {user && (
            <form
              action={(form) => attempt(createRecord('items', { title: form.get('title') }))}
              className="mt-6 flex gap-2"
            >
              <input
                name="title"
                aria-label="Something to bring"
                placeholder="What else do we need?"
                required
                maxLength={80}
                className="h-12 min-w-0 flex-1 rounded-md border border-input px-4"
              />
              <button type="submit" className="rounded-md bg-primary px-5 font-semibold text-primary-foreground">
                Add
              </button>
            </form>
          )}
          {problem && (
            <p role="alert" className="mt-4 text-destructive">
              {problem}
            </p>
          )}
          <ul className="mt-3 divide-y divide-primary/10">
            {items.records.map((item) => (
              <Row key={item.id} item={item} attempt={attempt} />
            ))}
          </ul>
          {items.hasMore && (
            <button type="button" onClick={items.loadMore} className="py-2 font-medium text-primary underline">
              Show more
            </button>
          )}
        </section>
        {user && (
          <p className="text-center text-sm text-muted-foreground">
            {user.email} ·{' '}
            <button type="button" onClick={signOut} className="underline">
              Sign out
            </button>
          </p>
        )}
        {!user && !loading && (
          <section className={card}>
            <h2 className="text-center font-serif text-2xl font-bold">Coming along?</h2>
            <p className="mt-1 mb-5 text-center text-sm text-muted-foreground">
              You appear on the list as the part of your email before the @.
            </p>
            <SignInForm />
          </section>
        )}
      </main>
    </>
  );
}
