import { countTokens } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { appSaying } from '../../support/account.js';
import { editWith, headingEdit, writing } from '../../support/edits.js';
import { useSetherion } from '../../support/server.js';

const server = useSetherion({ model: true });
const done = { text: 'Done.' };
const edit = async (replies, options) => editWith(server, await server.owner.project(), replies, options);
const tokensOf = ({ body }) => countTokens(JSON.stringify(body));
const shownIn = ({ text }) => [...text.matchAll(/<file path="(.+)">/g)].map(([, path]) => path);

describe('cost', () => {
  test('a small change to the starter takes two calls, the first under 8,000 tokens', async () => {
    const changes = [{ path: 'src/pages/Home.tsx', find: 'Ready for your idea', replace: 'Rye' }];
    const replies = [{ calls: [{ name: 'change_files', input: { changes } }] }, done];
    const { run, requests } = await edit(replies, { prompt: 'Make the heading say Rye.' });
    expect(requests[0].text).toContain(changes[0].find);
    expect(tokensOf(requests[0])).toBeLessThan(8000);
    expect(run).toMatchObject({ version: 2, usage: { modelCalls: 2 } });
  });

  test('a project of 2,000 files is edited with a first call under 30,000 tokens', async () => {
    const app = await server.owner.project();
    for (let start = 0; start < 2000; start += 500) {
      const numbers = Array.from({ length: 500 }, (_, n) => start + n);
      const file = (n) => [`src/features/area${n % 40}/Panel${n}.tsx`, appSaying(`Panel ${n} `.repeat(60))];
      await app.write(Object.fromEntries(numbers.map(file)));
    }
    const path = 'src/features/area39/Panel1999.tsx';
    const { run, requests } = await editWith(server, app, [writing(path, appSaying('Last')), done], {
      prompt: 'Shorten the panel in Panel1999.tsx.',
    });
    expect(shownIn(requests[0])[0]).toBe(path);
    expect(tokensOf(requests[0])).toBeLessThan(30_000);
    expect(run).toMatchObject({ ok: true, changedFiles: [path] });
  }, 90_000);

  test('"make it bigger" comes with the last edit and its file, after the same prefix', async () => {
    const app = await server.owner.project();
    const replies = [writing('src/Zed.tsx', appSaying('New')), { text: 'Added a badge.' }];
    const first = await editWith(server, app, replies, { prompt: 'I want a badge.' });
    const [request] = (await editWith(server, app, [done], { prompt: 'Make it bigger.' })).requests;
    expect(request.lastText).toMatch(/I want a badge\..*Added a badge\..*src\/Zed\.tsx/);
    expect(shownIn(request)).toContain('src/Zed.tsx');
    expect([request.system, request.body.tools]).toEqual([first.requests[0].system, first.requests[0].body.tools]);
    expect((await edit([done])).requests[0].text).not.toContain('I want a badge.');
  });

  test('a run stops at its cap on tokens', async () => {
    const { run } = await edit(Array(3).fill({ ...writing('a.md', 'A'), usage: { input: 1_000_000 } }));
    expect(run).toMatchObject({ ok: false, error: expect.stringContaining('2,000,000'), usage: { modelCalls: 2 } });
  });
});

describe('a model that misbehaves', () => {
  const cut = { ...writing('half.md', 'Half'), finish: 'length' };
  const prose = { text: `I updated the app:\n\`\`\`tsx\n${appSaying('Open')}\`\`\`` };

  test('a call that is cut off is not run, and smaller steps are asked for twice at most', async () => {
    const { run, requests } = await edit([cut, ...headingEdit('Open')]);
    expect(requests[1].lastText).toContain('smaller steps');
    expect(run.changedFiles).toEqual(['src/App.tsx']);
    expect((await edit(Array(5).fill(cut))).run).toMatchObject({ ok: false, usage: { modelCalls: 3 } });
  });

  test('code in prose gets one reminder, and then the result says that nothing changed', async () => {
    const { run, requests } = await edit([prose, prose, prose]);
    expect(requests).toHaveLength(2);
    expect(requests[1].lastText).toContain('no file has changed');
    const nothing = expect.stringMatching(/^Nothing changed/);
    expect(run).toMatchObject({ ok: true, version: 1, changedFiles: [], summary: nothing, message: nothing });
    expect((await edit([prose, ...headingEdit('Open')])).run).toMatchObject({ version: 2 });
  });

  test.for([
    [
      'an icon that does not exist',
      "import { TaxiIcon } from 'lucide-react';\nexport default () => <TaxiIcon />;",
      /CarTaxiFront/,
    ],
    ['a package that is not there', "import pad from 'left-pad';\nexport default () => pad('a');", /left-pad/],
    ['a name never imported, on a later page', 'export default () => <Banner />;', /Banner/],
  ])('%s is a problem to repair, with no browser', async ([, source, cause]) => {
    const path = 'src/pages/NotFound.tsx';
    const { run, requests } = await edit([writing(path, source), done, writing(path, appSaying('Lost')), done]);
    expect(requests[2].lastText).toContain(`${path}:1`);
    expect(requests[2].lastText).toMatch(cause);
    expect(run).toMatchObject({ ok: true, version: 2 });
  });

  test("a starter's package that package.json lacks is added with no model call", async () => {
    const app = await server.owner.project();
    const manifest = JSON.parse((await app.call('read_file', { path: 'package.json' })).content);
    delete manifest.dependencies['lucide-react'];
    await app.write({ 'package.json': JSON.stringify(manifest), 'src/App.tsx': appSaying('Plain') });
    const source = "import { Car } from 'lucide-react';\nexport default () => <Car />;\n";
    const { run } = await editWith(server, app, [writing('src/App.tsx', source), done]);
    expect(run).toMatchObject({
      changedFiles: ['package.json', 'src/App.tsx'],
      checks: { fixes: [{ path: 'package.json', message: expect.stringContaining('lucide-react') }] },
      usage: { modelCalls: 2 },
    });
  });

  test('its claims change no field but the summary', async () => {
    const { run } = await edit([writing('a.md', 'A'), { text: 'I tested every page, changed b.md and deployed.' }]);
    expect(run).toMatchObject({
      changedFiles: ['a.md'],
      checks: { browser: 'not-run', reason: expect.stringContaining('SETHERION_BROWSER'), routes: [] },
      publishedVersion: null,
    });
  });

  test('a model with a context of 6,000 tokens edits a project far larger than that', async () => {
    const app = await server.owner.project();
    await app.write({ 'big.md': 'A line of the menu, with its price.\n'.repeat(3000) });
    const reading = { calls: [{ name: 'read_file', input: { path: 'big.md' } }] };
    const replies = [writing('a.md', 'A'), reading, reading, ...headingEdit('Open')];
    const tooLong = { status: 400, message: 'the request exceeds the available context size, try increasing it' };
    const small = (request) => (tokensOf(request) > 6000 ? tooLong : replies.shift());
    const { run, requests } = await editWith(server, app, Array(30).fill(small), { prompt: 'Say open.' });
    expect(run).toMatchObject({ ok: true, changedFiles: ['a.md', 'src/App.tsx'], usage: { modelCalls: 5 } });
    expect(requests.at(-1).text).toMatch(/Say open\.\s+You have begun.*a\.md/);
  });

  test('faults that can pass are retried, and a refused key is named but never shown', async () => {
    const [change, summary] = headingEdit('Open');
    const busy = (status) => ({ status, headers: { 'retry-after': '0' } });
    const { run } = await edit([busy(429), busy(529), change, { broken: true, ...writing('lost.md', 'x') }, summary]);
    expect(run).toMatchObject({ ok: true, changedFiles: ['src/App.tsx'] });

    const key = server.model.env.SETHERION_MODEL_KEY;
    const refused = await edit([{ status: 401, message: `Wrong key ${key}.` }]);
    expect(refused.requests).toHaveLength(1);
    expect(refused.run.error).toContain('SETHERION_MODEL_KEY');
    expect(refused.run.error).not.toContain(key);

    await server.restart({ SETHERION_MODEL: 'down,up' });
    expect((await edit([...Array(3).fill(busy(529)), change, summary])).run.usage.model).toBe('up');
  });
});
