/**
 * Whose edit a node with room for `room` may start next, as lists of accounts to pass over, to be tried in order.
 * `working` has the account of each edit under way. The account with the fewest goes first, and among equals the one
 * served last goes last. No account gets the last quarter of the room, so another's edit need not wait for one to end.
 */
export function turns(room: number, working: string[], servedLast?: string): string[][] {
  if (working.length >= room) return [];
  const share = Math.max(1, Math.floor(room * 0.75));
  const loads = new Map(servedLast ? [[servedLast, 0.5]] : []);
  for (const account of working) loads.set(account, (loads.get(account) ?? 0) + 1);
  const levels = [...new Set([0, ...loads.values()])].filter((load) => load < share).sort((a, b) => a - b);
  return levels.map((level) => [...loads].flatMap(([account, load]) => (load > level ? account : [])));
}
