import { expect, onTestFinished, test } from 'vitest';
import { headingEdit } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { useSetherion } from '../../support/server.js';
import { button, heading, useBrowser } from './studio.js';

const server = useSetherion();
const newPage = useBrowser(server);

const mostTabs = 60;
const hasFocus = (control) => control.evaluate((element) => element === document.activeElement);

test('a newcomer goes from the set-up link to the steps for a phone by keyboard alone', async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const page = await newPage();
  page.setDefaultTimeout(30_000);
  const { keyboard } = page;
  const [preview, dialog] = [page.frameLocator('iframe'), page.getByRole('dialog')];
  const link = (name) => page.getByRole('link', { name, exact: true });

  async function tabTo(control) {
    await control.waitFor();
    for (let tabs = 0; tabs < mostTabs && !(await hasFocus(control)); tabs++) await keyboard.press('Tab');
    expect(await hasFocus(control), `Tab reaches ${control}`).toBe(true);
  }
  async function use(control) {
    await tabTo(control);
    await keyboard.press('Enter');
  }
  async function send(fields) {
    for (const [label, text] of Object.entries(fields)) {
      await tabTo(page.getByLabel(label, { exact: true }));
      await keyboard.insertText(text);
    }
    await keyboard.press('Enter');
  }

  await page.goto(server.welcome.setupUrl);
  await send({ Email: 'noor@example.com', Password: 'a newcomer’s password' });
  await use(link('Choose a model'));
  await tabTo(page.getByRole('radio', { checked: true }));
  await keyboard.press('ArrowUp');
  expect(await page.getByLabel('Another server').isChecked()).toBe(true);
  model.script({ calls: [{ name: 'report_ready', input: { word: 'ready' } }] });
  await send({ Models: 'scripted', Address: model.url, Key: model.env.SETHERION_MODEL_KEY });
  await use(link('Build an app'));

  model.script(...headingEdit('Our books'), ...headingEdit('A worse title'));
  await send({ 'Describe your app': 'Make a reading list' });
  await page.getByText('The heading now says Our books.').waitFor();
  await link('Version 2').waitFor();
  await send({ Instruction: 'Try another title' });
  await heading(preview, 'A worse title');

  await use(link('Version 2'));
  await heading(page, 'Version 2');
  await use(button(page, 'Restore'));
  await use(button(dialog, 'Restore'));
  await heading(page, 'Version 4');
  await expect.poll(() => hasFocus(page.getByRole('heading', { name: 'Version 4' })), { timeout: 15_000 }).toBe(true);

  await use(button(page, 'Publish'));
  await use(button(dialog, 'Publish version 4'));
  await heading(dialog, 'Your app is live');
  await tabTo(dialog.getByRole('tab', { name: 'Web' }));
  await keyboard.press('ArrowRight');
  await dialog.getByText('Add to Home Screen, then Add').waitFor();
  const address = await link('Open the app').getAttribute('href');
  await keyboard.press('Escape');
  await expect.poll(() => hasFocus(button(page, 'Publish')), { timeout: 15_000 }).toBe(true);

  await page.goto(address);
  await heading(page, 'Our books');
}, 180_000);
