import { join } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { assetFolder } from '../src/build/assets.ts';
import { operations } from '../src/operations/catalogue.ts';

export default defineConfig({
  plugins: [react(), tailwindcss()],
  logLevel: 'warn',
  resolve: { alias: { '@': join(import.meta.dirname, '../starter/src') } },
  define: {
    OPERATION_ROUTES: Object.fromEntries(operations.map(({ name, method, path }) => [name, { method, path }])),
  },
  build: {
    assetsDir: assetFolder,
    // The Content-Security-Policy allows no `data:` script or font, so nothing is inlined.
    assetsInlineLimit: 0,
    emptyOutDir: false,
    reportCompressedSize: false,
    // The two largest libraries get files of their own, which load beside the rest and outlast an upgrade in the cache.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            { name: 'react', test: /node_modules.(react|react-dom|scheduler)[\\/]/ },
            { name: 'parsers', test: /@lezer/ },
          ],
        },
      },
    },
  },
});
