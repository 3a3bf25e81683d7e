import { type AppFiles, manifestOf, starterFiles } from './files.ts';
import { withPackages } from './install.ts';
import { routedPages } from './pages.ts';
import { shadcnComponents } from './shadcn.ts';

const dependencies = {
  '@radix-ui/react-dialog': '^1.1.2',
  '@radix-ui/react-slot': '^1.1.0',
  '@radix-ui/react-switch': '^1.1.1',
  '@radix-ui/react-tabs': '^1.1.1',
  '@radix-ui/react-tooltip': '^1.1.4',
  '@tanstack/react-query': '^5.56.2',
  'class-variance-authority': '^0.7.1',
  clsx: '^2.1.1',
  'lucide-react': '^0.462.0',
  react: '^18.3.1',
  'react-dom': '^18.3.1',
  'react-router-dom': '^6.26.2',
  recharts: '^2.12.7',
  sonner: '^1.5.0',
  'tailwind-merge': '^2.5.2',
  'tailwindcss-animate': '^1.0.7',
};

const devDependencies = {
  '@vitejs/plugin-react-swc': '^3.9.0',
  autoprefixer: '^10.4.20',
  postcss: '^8.4.47',
  tailwindcss: '^3.4.17',
  vite: '^6.3.4',
};

const colours = Object.entries({
  background: '0 0% 100%',
  foreground: '230 30% 10%',
  primary: '245 60% 55%',
  muted: '230 20% 95%',
  border: '230 15% 88%',
});

const setUp = {
  'package.json': manifestOf(dependencies, devDependencies),
  'tsconfig.json': JSON.stringify({
    compilerOptions: { jsx: 'react-jsx', baseUrl: '.', paths: { '@/*': ['./src/*'] } },
  }),
  'postcss.config.js': 'export default { plugins: { tailwindcss: {}, autoprefixer: {} } };\n',
  'vite.config.ts': `import { resolve } from 'node:path';
import react from '@vitejs/plugin-react-swc';

export default { plugins: [react()], resolve: { alias: { '@': resolve('src') } } };
`,
  'tailwind.config.ts': `import type { Config } from 'tailwindcss';

export default {
  darkMode: ['class'],
  content: ['./index.html', './src/**/*.{ts,tsx}'],
  theme: {
    extend: {
      colors: { ${colours.map(([name]) => `${name}: 'hsl(var(--${name}))'`).join(', ')} },
      borderRadius: { lg: 'var(--radius)', md: 'calc(var(--radius) - 2px)' },
    },
  },
  plugins: [require('tailwindcss-animate')],
} satisfies Config;
`,
  'src/index.css': `@tailwind base;
@tailwind components;
@tailwind utilities;

@layer base {
  :root { --radius: 0.5rem; ${colours.map(([name, value]) => `--${name}: ${value};`).join(' ')} }
  * { @apply border-border; }
  body { @apply bg-background text-foreground; }
}
`,
  'src/main.tsx': `import { TooltipProvider } from '@radix-ui/react-tooltip';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Toaster } from 'sonner';
import App from './App';
import './index.css';

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={new QueryClient()}>
    <TooltipProvider><Toaster /><App /></TooltipProvider>
  </QueryClientProvider>,
);
`,
};

/** React 18, Tailwind 3 and shadcn-style components, as most hosted builders export them. */
export function tailwind3App(seed = 1): Promise<AppFiles> {
  const shared = Object.entries(starterFiles).filter(([path]) => /^(index\.html|public\/|src\/lib\/)/.test(path));
  return withPackages({ ...Object.fromEntries(shared), ...shadcnComponents, ...routedPages(12, seed), ...setUp });
}
