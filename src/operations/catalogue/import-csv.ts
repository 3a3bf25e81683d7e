import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { readBody } from '../../core/http.ts';
import { limits } from '../../core/limits.ts';
import { dateOrders } from '../../transfer/csv/dates.ts';
import { decimalMarks } from '../../transfer/csv/numbers.ts';
import { findCollection } from '../../transfer/owner-space.ts';
import { projectId } from '../arguments.ts';
import { ownProject } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { collectionName, stage, unusedNote } from '../record-view.ts';

export default defineOperation({
  name: 'import_csv',
  title: 'Import records from CSV',
  description:
    "Takes the rows of the CSV file in the body, all or none. A row with a record's id updates it, and any other makes a new record.",
  route: 'POST /projects/{project_id}/data/{collection}/csv',
  tool: false,
  takesFile: 'text/csv',
  hints: { destructive: true },
  input: {
    project_id: projectId,
    collection: collectionName,
    stage,
    decimal_mark: z.enum(decimalMarks).optional().describe('For a file in which 1.234 could mean two things.'),
    date_order: z.enum(dateOrders).optional().describe('For a file in which 03/04/2027 could mean two things.'),
  },
  output: {
    created: z.int(),
    updated: z.int(),
    unchanged: z.int(),
    ignoredColumns: z.array(z.string()).describe('Uploads, and the fields that the server sets.'),
    message: z.string().optional(),
  },
  async run({ project_id, collection, stage, decimal_mark, date_order }, context) {
    const project = await ownProject(context, project_id);
    const owned = await findCollection(context.store, project, stage, collection);
    const file = await readBody(context.upload as IncomingMessage, limits.app.csvBytes);
    const { importCsv } = await import('../../transfer/csv/import.ts');
    const counts = await importCsv(owned, file, { decimalMark: decimal_mark, dateOrder: date_order });
    return { ...counts, message: unusedNote(project, stage, owned) };
  },
});
