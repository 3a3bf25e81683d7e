import type { AgentTask } from '../types.ts';

const mostFilesSearched = 200;
const mostFilesShown = 5;
const mostBytesShown = 16_000;

/** Where most changes to an app begin. */
const startingPoint = /^src\/(App|pages\/(home|index))\.[jt]sx$/i;
/** Stock code, lock files, drawings and hidden files: rarely what an instruction means, unless it names one. */
const background =
  /(^|\/)(components\/ui\/|components\/(ScrollToTop|SignInForm)\.|lib\/backend\/|\.)|[-.]lock(\.\w+)?$|\.svg$/;

const wordsOf = (text: string) =>
  new Set(
    text
      .normalize('NFC')
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu),
  );

function pathScore(path: string, instruction: string, wanted: Set<string>): number {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (instruction.includes(path)) return 100;
  if (instruction.includes(name)) return 50;
  const shared = wordsOf(name.replace(/\.\w+$/, '')).intersection(wanted).size;
  return shared * 3 + (startingPoint.test(path) ? 2 : 0) - (background.test(path) ? 2 : 0);
}

/** The project's files, those whose paths best fit the instruction first. */
export function rankFiles({ files, instruction, earlierEdits, element }: AgentTask) {
  // "Make it bigger" names no file, and means what was changed last.
  const [last, ...before] = earlierEdits
    .map(({ changedFiles }) => new Set(changedFiles))
    .filter(({ size }) => size > 0);
  const recency = (path: string) => (last?.has(path) ? 2.5 : Number(before.some((paths) => paths.has(path))));
  const pointed = new Map(element?.sources.map(({ path }, rank) => [path, 40 / (rank + 1)]));
  const wanted = wordsOf(instruction);
  return files
    .map((file) => ({
      ...file,
      score: pathScore(file.path, instruction, wanted) + recency(file.path) + (pointed.get(file.path) ?? 0),
    }))
    .sort((a, b) => b.score - a.score);
}

/** The few files that the instruction most likely concerns, each whole, so that a small change needs no reading. */
export async function likelyFiles(task: AgentTask, mostBytes: number): Promise<{ path: string; text: string }[]> {
  const wanted = wordsOf(task.instruction);
  const candidates = rankFiles(task).filter(({ bytes, score }) => bytes <= mostBytesShown && score >= 0);
  const read = await Promise.all(
    candidates.slice(0, mostFilesSearched).map(async (file) => {
      const text = await task.readText(file.path);
      return text === undefined ? [] : [{ ...file, text, shared: wordsOf(text).intersection(wanted) }];
    }),
  );
  const files = read.flat();
  // A word says the more, the fewer files hold it.
  for (const word of wanted) {
    const holders = files.filter(({ shared }) => shared.has(word));
    for (const file of holders) file.score += 2 / holders.length;
  }
  const shown = [];
  let room = Math.min(mostBytes, mostBytesShown);
  for (const { path, text, score } of files.sort((a, b) => b.score - a.score)) {
    if (score <= 0) break;
    // A long instruction shares words with many files, which must not crowd out the routes.
    if (shown.length >= mostFilesShown && !startingPoint.test(path)) continue;
    const bytes = Buffer.byteLength(text);
    if (bytes > room) continue;
    shown.push({ path, text });
    room -= bytes;
  }
  return shown;
}
