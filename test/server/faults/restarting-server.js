import { commandLine } from '../../support/process.js';

/** The server as a child process that can be stopped at any moment, and is started again at once. */
export async function restartingServer(env) {
  const command = await commandLine({ env });
  let current = command.serve();
  const { key } = await current;

  return {
    restart(signal) {
      current = current.then(async (server) => {
        await server.stop(signal);
        return command.serve();
      });
      return current;
    },

    /** Does the work as the owner. It is done again if the server was stopped under it, and for no other failure. */
    async use(work) {
      for (;;) {
        const used = current;
        try {
          return await work((await used).as(key));
        } catch (error) {
          if (used === current) throw error;
        }
      }
    },
  };
}
