import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { kitOf, pixelsOf, published } from '../server/phone/support.js';
import { writeFiles } from '../server/transfer/support.js';
import { scratchFolder, usersEnv } from '../support/process.js';
import { useSetherion } from '../support/server.js';

const server = useSetherion();

test("Capacitor makes Android and iOS projects of the kit, with the app's id, name and icon", async () => {
  const icon = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9V9H0Z" fill="red"/></svg>';
  const app = await published(server, `2 Tom's & "Jo" <Café>`, { 'public/icon.svg': icon });
  const cwd = writeFiles(scratchFolder(), await kitOf(server, app));
  const run = (command, ...args) => promisify(execFile)(command, args, { cwd, env: usersEnv });
  const read = (path) => readFileSync(join(cwd, path));

  await run('npm', 'install', '--no-audit', '--no-fund', '--prefer-offline');
  await run('npm', 'run', 'add:android');
  await run('npm', 'run', 'add:ios');
  await run('npx', 'cap', 'sync');

  const { appId } = JSON.parse(read('capacitor.config.json'));
  const gradle = String(read('android/app/build.gradle'));
  expect(gradle).toContain(`"${appId}"`);
  // Android's own default would leave out the folder `_assets`.
  expect(gradle).toMatch(/ignoreAssetsPattern(?!.*_\*)/);
  const name = '2 Tom’s &amp; ”Jo” Café';
  expect(String(read('android/app/src/main/res/values/strings.xml'))).toContain(`"app_name">${name}<`);
  expect(String(read('ios/App/App/Info.plist'))).toContain(`<string>${name}</string>`);
  for (const folder of ['android/app/src/main/assets/public', 'ios/App/App/public']) {
    const page = String(read(`${folder}/index.html`));
    expect(page).toContain(`<meta name="setherion-backend" content="${app.url}">`);
    expect(read(folder + page.match(/\/_assets\/[^"]+\.js/)[0]).length).toBeGreaterThan(0);
  }
  const launcher = await pixelsOf(read('android/app/src/main/res/mipmap-xxxhdpi/ic_launcher_foreground.png'));
  expect(launcher.at(0.5, 0.5)).toBe('ff0000ff');
});
