import * as fc from 'fast-check';
import { writing } from '../../support/edits.js';

const listEnd = '</ul>';
const frame = (body) => `export default function Frame({ children }) {\n  ${body}\n}\n`;
const reframe = (body) => writing('src/Frame.tsx', frame(body));
const soundFrame = 'return <main>{children}</main>;';
const calling = (name, input) => ({ calls: [{ name, input }] });
const replacing = (find, replace) => calling('change_files', { changes: [{ path: 'src/App.tsx', find, replace }] });

/** The app once the runs with these marks have landed. */
export const appWith = (marks) => ({
  'src/Frame.tsx': frame(soundFrame),
  'src/App.tsx': `import Frame from './Frame';

export default function App() {
  return <Frame><h1>Marks</h1><ul>${marks.map((mark) => `<li>${mark}</li>`).join('')}${listEnd}</Frame>;
}
`,
});

/** What a model may answer. `mark` is the job itself, and shows twice if it is applied twice. */
export const moves = {
  mark: (mark) => replacing(listEnd, `<li>${mark}</li>${listEnd}`),
  mend: () => reframe(soundFrame),
  prose: () => ({ text: 'All done:\n```tsx\nexport default () => null;\n```' }),
  missingFind: () => replacing('<table>', '<div>'),
  ambiguousFind: () => replacing('Frame', 'Border'),
  unknownTool: () => calling('run_shell', { command: 'ls' }),
  badArguments: () => calling('change_files', { changes: 'everything' }),
  malformed: () => calling('change_files', '{"changes": [{"pa'),
  cutOff: () => ({ ...reframe('return null;'), finish: 'length' }),
  look: () => calling('read_file', { path: 'src/Frame.tsx' }),
  badSyntax: () => reframe('return <main>{children}</div>;'),
  undefinedName: () => reframe('return <main>{children}{neverDeclared}</main>;'),
  deletedImport: () => calling('change_files', { changes: [{ path: 'src/Frame.tsx', delete: true }] }),
  throws: () => reframe('return <main>{children}{[][0].name}</main>;'),
  blank: () => reframe('return null;'),
};

/** A reply that fails on the way holds a harmful change, which must never be applied. */
export const providerFaults = {
  401: { status: 401 },
  429: { status: 429, headers: { 'retry-after': '0' } },
  529: { status: 529, headers: { 'retry-after': '0' } },
  broken: { ...reframe('return null;'), broken: true },
};

const harmless = ['prose', 'missingFind', 'ambiguousFind', 'unknownTool', 'badArguments', 'malformed', 'cutOff'];
const unbuildable = ['badSyntax', 'undefinedName', 'deletedImport'];
const seenOnlyInBrowser = ['throws', 'blank'];

function planArbitrary(browser) {
  const mistake = fc.constantFrom(...harmless, ...unbuildable, ...(browser ? seenOnlyInBrowser : []));
  const lastMistake = fc.constantFrom(...(browser ? seenOnlyInBrowser : unbuildable));
  const mistakes = fc.array(mistake, { maxLength: 2 });
  const endings = fc.oneof(
    { weight: 3, arbitrary: fc.constant(['mend']) },
    { weight: 2, arbitrary: lastMistake.map((name) => [name, 'prose', 'mend']) },
    { weight: 1, arbitrary: lastMistake.map((name) => [name]) },
    { weight: 1, arbitrary: fc.constant([]) },
  );
  return fc.record({
    steps: fc.tuple(mistakes, mistakes, endings).map(([early, late, end]) => [...early, 'mark', ...late, ...end]),
    faults: fc.oneof(
      { weight: 3, arbitrary: fc.constant([]) },
      {
        weight: 1,
        arbitrary: fc.array(fc.constantFrom(...Object.keys(providerFaults)), { minLength: 1, maxLength: 3 }),
      },
    ),
    faultStep: fc.nat(2),
    /** Counted back from the model's last reply, so that many upsets fall on the check and the save. */
    upsetStepsBeforeEnd: fc.constantFrom(0, 0, 1, 2),
    upsetDelayMs: fc.nat(browser ? 400 : 40),
  });
}

/** Of every 40 runs, at fixed places, so that a short series has them all. */
const upsets = { 3: 'cancel', 7: 'SIGKILL', 11: 'cancel', 19: 'cancel', 22: 'SIGTERM', 27: 'cancel', 34: 'SIGKILL' };
const endless = 14;

export async function drawPlans({ seed, count, browser }) {
  const drawn = await fc.sample(fc.noBias(planArbitrary(browser)), { seed, numRuns: count });
  return drawn.map((plan, index) => ({
    ...plan,
    mark: `mark-${index}`,
    upset: upsets[index % 40],
    ...(index % 40 === endless ? { steps: ['mark'], ever: 'look' } : { ever: 'prose' }),
    ...(upsets[index % 40] && { steps: plan.steps.filter((name) => name !== 'prose'), faults: [] }),
  }));
}
