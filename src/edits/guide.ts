import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../core/package-root.ts';
import type { Tree } from '../core/tree.ts';

export const guideTopics = ['overview', 'components', 'design', 'backend'] as const;

export function readGuide(topic: (typeof guideTopics)[number]): string {
  return readFileSync(join(packageRoot, 'guide', `${topic}.md`), 'utf8');
}

/** What the editing model starts with. It can ask for any other topic. */
export function guideFor(files: Tree): string {
  return files.has('backend.json') ? `${readGuide('overview')}\n${readGuide('backend')}` : readGuide('overview');
}
