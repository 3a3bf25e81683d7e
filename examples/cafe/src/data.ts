import { useEffect, useState } from 'react';
import { type Stored, type StoredFile, useRecords } from '@/lib/backend';

export const sections = ['Coffee', 'Bakery', 'Kitchen'] as const;

export interface Dish {
  name: string;
  about: string | null;
  section: (typeof sections)[number];
  cents: number;
  soldOut: boolean;
  photo: StoredFile | null;
}

/** How many of each dish, by its id. */
export type Quantities = Record<string, number>;

export interface Order {
  name: string;
  quantities: Quantities;
  status: 'new' | 'ready' | 'collected';
}

export const price = (cents: number) => (cents / 100).toLocaleString('en', { style: 'currency', currency: 'EUR' });

/** The whole menu, however many pages it has, since an order may name any dish. */
export function useMenu() {
  const { records, error, hasMore, loadingMore, loadMore } = useRecords<Dish>('menu', { sort: 'name' });
  useEffect(() => {
    if (hasMore && !loadingMore && !error) loadMore();
  }, [hasMore, loadingMore, error, loadMore]);
  return { menu: records, error };
}

/** A customer can send anything as an order, so prices come from the menu and only real counts are kept. */
export const linesOf = (quantities: Quantities, menu: Stored<Dish>[]) =>
  menu
    .map((dish) => ({ dish, count: quantities[dish.id] }))
    .filter(({ count }) => Number.isInteger(count) && count > 0);

/** Runs a change, and keeps the sentence of its refusal. */
export function useAttempt() {
  const [refusal, setRefusal] = useState('');
  const attempt = (change: Promise<unknown>) =>
    change.then(
      () => setRefusal(''),
      (error: Error) => setRefusal(error.message),
    );
  return { refusal, attempt };
}
