import { nearestNames } from '../build/checks/nearest.ts';
import { type Environment, readSettings } from '../core/settings.ts';
import type { Finding } from './doctor.ts';

const prefix = 'SETHERION_';

/** A misspelt name leaves its setting at the default, and nothing else would say so. */
export function checkSettings(environment: Environment): Finding {
  // Only `push` and `pull` read the key.
  const known = new Set(['API_KEY']);
  function get(target: Environment, name: string) {
    known.add(name.slice(prefix.length));
    return target[name];
  }
  readSettings(new Proxy(environment, { get }));

  const notes = Object.keys(environment)
    .filter((name) => name.startsWith(prefix) && !known.has(name.slice(prefix.length)))
    .map((name) => {
      const [nearest] = nearestNames(name.slice(prefix.length), known);
      return `${name} is not a setting, and is ignored${nearest ? `: the nearest is ${prefix}${nearest}` : ''}.`;
    });
  return notes.length > 0 ? { note: notes.join(' ') } : { ok: 'Every setting is valid.' };
}
