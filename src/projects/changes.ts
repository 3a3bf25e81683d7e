import { setImmediate } from 'node:timers/promises';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { type Contents, type FileRef, type Files, readOne, refOf, type Tree } from '../core/tree.ts';
import { reviseAside } from './patch/aside.ts';
import { withoutFence } from './patch/fence.ts';
import { normalizePath, noSuchFile, refuseAlias, refuseClashes } from './paths.ts';
import { refuseLargeFile, refuseOversize } from './sizes.ts';

/** Flat, because many models cannot fill a union. Exactly one of the four forms must be present. */
export interface Change {
  path: string;
  content?: string;
  encoding?: 'utf8' | 'base64';
  find?: string;
  replace?: string;
  move_to?: string;
  delete?: boolean;
}

/** Files that are not a version yet, with the contents that the store may not have. */
export interface Revision {
  tree: Tree;
  added: Contents;
}

const largeFileBytes = 500_000;

/** Applies changes in order to a copy of the files, so that a refusal leaves nothing behind. */
export async function applyChanges(base: Files, changes: readonly Change[]): Promise<Revision> {
  const tree = new Map(base.tree);
  let written = new Map<string, Uint8Array>();

  function existing(path: string): FileRef {
    const ref = tree.get(path);
    if (!ref) throw noSuchFile(path, tree);
    return ref;
  }

  const contentOf = async ({ hash }: FileRef) => written.get(hash) ?? (await readOne(base.read, hash));

  async function write(path: string, content: Uint8Array): Promise<void> {
    refuseLargeFile(path, content.byteLength);
    const ref = refOf(content);
    written.set(ref.hash, content);
    tree.set(path, ref);
    if (ref.bytes < largeFileBytes) return;
    // Hundreds of changes to one large file must neither keep every copy of it nor hold up other requests.
    written = new Map(usedBy(tree, written));
    await setImmediate();
  }

  async function wholeText(path: string, given: string): Promise<Uint8Array> {
    const content = withoutFence(path, given);
    const ref = tree.get(path);
    return ref ? reviseAside({ path, before: await contentOf(ref), content }) : Buffer.from(content);
  }

  async function apply(change: Change): Promise<void> {
    const path = normalizePath(change.path);
    requireOneForm(change);
    if (change.content !== undefined) {
      const { content, encoding } = change;
      await write(path, encoding === 'base64' ? decodeBase64(path, content) : await wholeText(path, content));
    } else if (change.find !== undefined) {
      if (change.encoding === 'base64') {
        throw new Refusal('invalid_input', `In ${quote(path)}, find and replace take plain text: leave encoding out.`);
      }
      const before = await contentOf(existing(path));
      await write(path, await reviseAside({ path, before, find: change.find, replace: change.replace ?? '' }));
    } else {
      const ref = existing(path);
      tree.delete(path);
      if (!change.move_to) return;
      const target = normalizePath(change.move_to);
      if (tree.has(target)) {
        throw new Refusal(
          'change_refused',
          `${quote(target)} exists already: delete it first, or choose another name.`,
        );
      }
      tree.set(target, ref);
    }
  }

  for (const [index, change] of changes.entries()) {
    await apply(withoutBlanks(change)).catch((error) => {
      if (!(error instanceof Refusal) || changes.length === 1) throw error;
      throw new Refusal(
        error.code,
        `Change ${index + 1} of ${changes.length} failed, so none was saved. ${error.message}`,
      );
    });
  }

  const newPaths = [...tree.keys().filter((path) => !base.tree.has(path))];
  refuseAlias(base.tree, newPaths);
  refuseClashes(tree, newPaths);
  refuseOversize(tree);
  return { tree, added: usedBy(tree, written) };
}

/** Leaves out contents that a later change replaced. */
export function usedBy(tree: Tree, contents: Contents): Contents {
  const used = new Map<string, Uint8Array>();
  for (const { hash } of tree.values()) {
    const content = contents.get(hash);
    if (content) used.set(hash, content);
  }
  return used;
}

/** Some models fill in every field, with "" for those of the other forms. Alone, a blank means what it says. */
function withoutBlanks(change: Change): Change {
  const { content, find, replace, ...rest } = change;
  if (!(content || find || rest.move_to || rest.delete)) return change;
  // An empty find with no replace is no such filling: the content beside it may be only a piece of the file.
  const isPairBlank = find === '' && replace === '';
  return { ...rest, ...(content && { content }), ...(!isPairBlank && { find, replace }) };
}

function requireOneForm(change: Change): void {
  const replaces = [change.find, change.replace].filter((part) => part !== undefined).length;
  const forms = [change.content !== undefined, replaces > 0, change.move_to, change.delete].filter(Boolean);
  if (forms.length === 1 && replaces !== 1) return;
  throw new Refusal(
    'invalid_input',
    `The change to ${quote(change.path)} must have exactly one of: content; find with replace; move_to; delete set to true.`,
  );
}

export function decodeBase64(path: string, text: string): Uint8Array {
  const compact = text.replace(/^data:[^,]*;base64,|\s/g, '').replace(/={1,2}$/, '');
  // Buffer.from skips what it cannot read, which would store a damaged file in silence.
  if (/[^\w+/-]/.test(compact) || compact.length % 4 === 1) {
    throw new Refusal(
      'invalid_input',
      `The content for ${quote(path)} is not base64: encode it, or leave encoding out.`,
    );
  }
  return Buffer.from(compact, 'base64');
}
