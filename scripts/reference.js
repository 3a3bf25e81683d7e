import { writeFileSync } from 'node:fs';
import { referenceMarkdown } from '../src/rest/reference/markdown.ts';

writeFileSync(new URL('../docs/api-reference.md', import.meta.url), referenceMarkdown());
