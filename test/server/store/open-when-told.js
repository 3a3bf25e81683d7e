import { once } from 'node:events';
import { readSettings } from '../../../src/core/settings.ts';
import { openStore } from '../../../src/store/store.ts';
import '../../../src/store/postgres.ts';
import '../../../src/store/sqlite.ts';

// Everything is loaded before the word comes, so that several of these really open the store at the same moment.
process.send('ready');
for (;;) {
  const [env] = await once(process, 'message');
  try {
    const store = await openStore(readSettings(env));
    await store.close();
    process.send({ secret: store.secret });
  } catch (error) {
    process.send({ error: error.message });
  }
}
