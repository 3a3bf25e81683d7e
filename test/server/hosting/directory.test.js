import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { createDirectory } from '../../../src/hosting/directory.ts';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test('an answer that has expired is let go, and with it the site that is served for it', async () => {
  const { id } = await server.owner.project();
  const { previewLabel } = await server.db().selectFrom('projects').selectAll().where('id', '=', id).executeTakeFirst();
  const lookUp = createDirectory(server.store());
  const answer = new WeakRef(await lookUp(previewLabel));
  const isHeld = () => {
    collectGarbage();
    return answer.deref() !== undefined;
  };
  await expect.poll(isHeld, { interval: 300, timeout: 10_000 }).toBe(false);
  expect(await lookUp(previewLabel)).toMatchObject({ projectId: id });
});
