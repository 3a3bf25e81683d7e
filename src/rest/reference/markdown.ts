import { createAddresses } from '../../core/addresses.ts';
import { readSettings } from '../../core/settings.ts';
import { documentAt } from './document.ts';
import type { Field } from './fields.ts';
import { type Entry, outlineOf } from './outline.ts';

const plain = (text: string) => text.replace(/[\\|<*`[]/g, '\\$&');

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const argumentTable = (fields: Field[]) =>
  table(
    ['Argument', 'In', 'Type', 'Notes'],
    fields.map(({ parent, name, place = '', type, required, description }) => [
      `\`${parent}${name}\``,
      place,
      required ? `${type}, required` : type,
      plain(description),
    ]),
  );

const resultTable = (fields: Field[]) =>
  table(
    ['Result', 'Type', 'Notes'],
    fields.map(({ parent, name, type, required, description }) => [
      `\`${parent}${name}\``,
      required ? type : `${type}, optional`,
      plain(description),
    ]),
  );

const blocksOf = (entry: Entry) => [
  `### ${entry.name}`,
  `\`${entry.method} ${entry.path}\``,
  plain(entry.description),
  `\`\`\`sh\n${entry.curl}\n\`\`\``,
  entry.arguments.length > 0 && argumentTable(entry.arguments),
  entry.takesFile && `The body is a file of type \`${entry.takesFile}\`.`,
  entry.answers.map(({ status, description }) => `${status}: ${plain(description)}`).join(' '),
  entry.result.length > 0 && resultTable(entry.result),
];

/** docs/api-reference.md, for a server with the default settings. */
export function referenceMarkdown(): string {
  const { introduction, refusal, sections } = outlineOf(documentAt(createAddresses(readSettings({}))));
  const contents = sections.map(({ title, id, entries }) => [
    `[${title}](#${id})`,
    entries.map(({ name }) => `[\`${name}\`](#${name})`).join(', '),
  ]);
  const blocks = [
    '# API reference',
    '`npm run reference` writes this page from the OpenAPI document. A running server shows the same at `/api/v1/docs`.',
    ...introduction,
    table(['Topic', 'Operations'], contents),
    '## Refusals',
    refusal.text,
    resultTable(refusal.fields),
    ...sections.flatMap(({ title, entries }) => [`## ${title}`, ...entries.flatMap(blocksOf)]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
