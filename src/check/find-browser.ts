import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { quote } from '../core/text.ts';
import type { NotRun } from './types.ts';

export const howToGetBrowser =
  'install Chromium, Chrome or Edge (on Debian, "apt install chromium"), or set SETHERION_BROWSER to the path of one';

const commands = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const macApps = ['Chromium', 'Google Chrome', 'Microsoft Edge'];
const windowsApps = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The browser that the setting names, or else the first in the places where each system installs one. */
export function findBrowser(setting?: string, env = process.env): { path: string } | NotRun {
  if (setting?.toLowerCase() === 'off') {
    return { notRun: 'SETHERION_BROWSER is off: remove that setting, and have Chromium, Chrome or Edge installed.' };
  }
  const within = (folders: (string | undefined)[], names: string[]) =>
    names.flatMap((name) => folders.flatMap((folder) => (folder ? resolve(folder, name) : [])));
  const onPath = (names: string[]) => within(env.PATH?.split(delimiter) ?? [], names);

  const candidates = setting
    ? [...onPath([setting, `${setting}.exe`]), resolve(setting.replace(/^~(?=[\\/])/, homedir))]
    : [
        ...onPath(commands),
        ...within(
          ['/Applications', join(homedir(), 'Applications')],
          macApps.map((name) => `${name}.app/Contents/MacOS/${name}`),
        ),
        ...within([env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']], windowsApps),
      ];
  const path = candidates.find(isFile);
  if (path) return { path };
  const cause = setting ? `SETHERION_BROWSER is ${quote(setting)}, which is no program here` : 'No browser was found';
  return { notRun: `${cause}: ${howToGetBrowser}.` };
}
