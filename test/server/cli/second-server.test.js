import { expect, test } from 'vitest';
import { commandLine } from '../../support/process.js';

const onPostgres = process.env.TEST_ENGINE === 'postgres';

test(`a second server on one folder is ${onPostgres ? 'a second node' : 'refused'}, and a killed one leaves no lock`, async () => {
  const setherion = await commandLine();
  const first = await setherion.serve();
  if (onPostgres) await setherion.serve();
  else await expect(setherion.serve()).rejects.toThrow(/Another Setherion server is using the data folder/);

  const key = (await setherion.run(['key', 'create'])).stdout.trim();
  expect((await first.as(key).call('list_projects')).total).toBe(1);
  await first.stop('SIGKILL');
  expect((await (await setherion.serve()).as(key).call('list_projects')).total).toBe(1);
}, 120_000);
