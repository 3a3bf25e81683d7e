import type { BuildContext } from '../context.ts';
import { readManifest } from '../packages/manifest.ts';
import { isProjectPath, resolveImport } from '../resolve.ts';
import { evaluateConfig, findConfig, unavailablePlugin } from './config/evaluate.ts';
import { type Major, shippedPlugins } from './config/plugins.ts';
import type { StyleSources } from './sources.ts';

/** What an engine needs besides the stylesheet's texts. */
export interface Setup {
  major: Major;
  /** For each of the sources' `scripts`: a shipped plugin's name, or evaluated JSON. Tailwind 3 has its config first. */
  scripts: string[];
}

/** How an engine would compile a stylesheet. The same sources, setup, `classes` and `variant` give the same CSS. */
export interface Plan {
  classes: string[];
  variant?: string;
  print(): Promise<string>;
}

/** Chooses the Tailwind and evaluates its configs and plugins, reporting what is wrong with them. */
export async function readSetup(context: BuildContext, sources: StyleSources): Promise<Setup> {
  const { signs } = sources;
  const config = findConfig(context);
  const major = signs[4] ? 4 : signs[3] ? 3 : await declaredMajor(context, config !== undefined);
  const scripts: (string | undefined)[] = [];
  for (const { kind, target, options, path, line } of sources.scripts) {
    const refuse = (message: string) => void context.problems.push({ path, line, message });
    if (kind === 'plugin' && major === 3)
      refuse('@plugin is Tailwind 4 syntax, and this app uses Tailwind 3. Name the plugin in the config instead.');
    else if (kind === 'plugin' && shippedPlugins.includes(target)) scripts.push(target);
    else if (kind === 'plugin' && !isProjectPath(context, target)) refuse(unavailablePlugin(target));
    else {
      const found = resolveImport(context, target, path);
      if (found.kind === 'file')
        scripts.push(await evaluateConfig(context, found.file, major, kind === 'plugin' ? { options } : undefined));
      else refuse('message' in found ? found.message : `"${target}" is in public/. Move it beside the stylesheet.`);
    }
  }
  if (major === 3 && sources.scripts.length === 0 && config) scripts.push(await evaluateConfig(context, config, 3));
  if (signs[3] && (major === 4 || (!config && sources.scripts.length === 0))) {
    const message =
      major === 4
        ? 'This is Tailwind 3 syntax in a stylesheet that imports Tailwind 4. Remove the @tailwind lines.'
        : 'This is Tailwind 3 syntax, and the project has no tailwind.config.js. Add one, or replace the @tailwind lines with @import "tailwindcss";';
    context.problems.push({ ...signs[3], message });
  }
  return { major, scripts: scripts.filter((script) => script !== undefined) };
}

async function declaredMajor(context: BuildContext, hasConfig: boolean): Promise<Major> {
  const declared = /\d+/.exec((await readManifest(context)).dependencies.tailwindcss ?? '')?.[0];
  return (declared === undefined ? hasConfig : Number(declared) < 4) ? 3 : 4;
}
