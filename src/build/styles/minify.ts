import { transform } from 'esbuild';
import { Features, transform as transformInProcess } from 'lightningcss';
import type { Major } from './config/plugins.ts';

/** The oldest browsers that each Tailwind's apps support, which decide the prefixes. */
const targets = {
  3: ['chrome87', 'edge88', 'firefox78', 'safari14', 'ios14'],
  4: ['chrome111', 'firefox128', 'safari16.4'],
};
const safari = (16 << 16) | (4 << 8);

export async function minify(css: string, major: Major): Promise<string> {
  return (await transform(css, { loader: 'css', minify: true, target: targets[major] })).code;
}

/** As Tailwind 4's own Vite plugin finishes its CSS. It takes a quarter of esbuild's time, but may throw on bad CSS. */
export function minifyUtilities(css: string): string {
  const { code } = transformInProcess({
    filename: 'stylesheet',
    code: Buffer.from(css),
    minify: true,
    errorRecovery: true,
    targets: { chrome: 111 << 16, firefox: 128 << 16, safari, ios_saf: safari },
    include: Features.Nesting,
    exclude: Features.LogicalProperties | Features.DirSelector | Features.LightDark,
  });
  return Buffer.from(code).toString();
}
