import { type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import type { Collection, Definition } from '../core/backend.ts';
import { limits, megabytes } from '../core/limits.ts';
import { readCollection } from './backend-file-collections.ts';
import { createReader } from './backend-file-nodes.ts';
import { type Fault, locator, notUtf8, syntaxFault } from './problems.ts';

export const backendFile = 'backend.json';

const deepest = 64;

/** Takes the text without its byte-order mark. There is a definition only if there is no fault. */
export function readBackendFile(text: string): { definition?: Definition; faults: Fault[] } {
  const whole = (message: string) => ({ faults: [{ line: 1, message }] });
  if (/[\0\ufffd]/.test(text)) return whole(notUtf8);
  if (Buffer.byteLength(text) > limits.app.definitionBytes) {
    return whole(`This file is over ${megabytes(limits.app.definitionBytes)}. Import long lists of records as CSV.`);
  }
  if (isTooDeep(text)) return whole(`This file is nested over ${deepest} levels deep. Make it flatter.`);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    return { faults: [syntaxFault(locator(text)(errors[0].offset).line, cause.toLowerCase())] };
  }
  if (!root) return whole('This file is empty. Write { "collections": {} } in it, or delete it.');

  const reader = createReader(text);
  const keys = reader.entries(root, backendFile, ['signUp', 'collections']);
  const signUp = reader.choice(keys.get('signUp'), 'the value of signUp', ['open', 'closed']) ?? 'open';
  const declared = reader.entries(keys.get('collections'), '"collections"');
  if (declared.size > limits.app.collections) {
    return whole(`There are over ${limits.app.collections} collections. Remove some.`);
  }
  const collections = new Map<string, Collection>();
  for (const [name, node] of declared) collections.set(name, readCollection(reader, name, node, [...declared.keys()]));
  const { faults } = reader;
  return faults.length > 0 ? { faults } : { definition: { signUp, collections }, faults };
}

/** The parser recurses, so it is stopped before it runs out of stack. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  const enter = () => {
    if (++depth > deepest) throw new RangeError('Too deep.');
  };
  const leave = () => depth--;
  try {
    visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
    return false;
  } catch (error) {
    if (error instanceof RangeError) return true;
    throw error;
  }
}
