// Builds the current folder for each message, and answers with the milliseconds that took.
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { timed } from './scenario.ts';

process.on('message', async () => {
  const { ms } = await timed(() =>
    build({
      configFile: false,
      logLevel: 'error',
      plugins: [react(), tailwindcss()],
      resolve: { tsconfigPaths: true },
      build: { reportCompressedSize: false },
    }),
  );
  process.send?.(ms);
});
