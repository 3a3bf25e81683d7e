import { type AppFiles, manifestOf, starterFiles } from './files.ts';
import { withPackages } from './install.ts';
import { routedPages } from './pages.ts';

/** The starter, with recharts and generated pages. */
export function tailwind4App(pages: number, seed = 1): Promise<AppFiles> {
  const { dependencies, devDependencies } = JSON.parse(String(starterFiles['package.json']));
  return withPackages({
    ...starterFiles,
    ...routedPages(pages, seed),
    'package.json': manifestOf(
      { ...dependencies, recharts: '3.11.3', 'react-is': '^19.0.0' },
      { tailwindcss: devDependencies.tailwindcss },
    ),
  });
}
