import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../core/package-root.ts';

export const guideTopics = ['overview', 'components', 'design'] as const;

export function readGuide(topic: (typeof guideTopics)[number]): string {
  return readFileSync(join(packageRoot, 'guide', `${topic}.md`), 'utf8');
}
