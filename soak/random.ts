import { hash } from 'node:crypto';

export interface Random {
  between(least: number, most: number): number;
  pick<Choice>(choices: readonly Choice[]): Choice;
}

/** Each name has its own sequence, so what one client draws does not depend on how fast another is. */
export function seededRandom(seed: number, name: string): Random {
  let draws = 0;
  const between = (least: number, most: number) =>
    least + (hash('sha256', `${seed} ${name} ${draws++}`, 'buffer').readUInt32BE() % (most - least + 1));
  return { between, pick: <Choice>(choices: readonly Choice[]) => choices[between(0, choices.length - 1)] as Choice };
}
