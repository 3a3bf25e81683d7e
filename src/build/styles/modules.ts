import type { BuildContext, ProjectFile } from '../context.ts';

export const isCssModule = (path: string) => /\.module\.css$/i.test(path);

/** What a script gets when it imports a CSS module. */
export async function cssModuleNames(context: BuildContext, file: ProjectFile): Promise<Record<string, string>> {
  const names = (await context.text(file)).match(/(?<=\.)[a-z_][\w-]*/gi) ?? [];
  return Object.fromEntries(names.map((name) => [name, name]));
}
