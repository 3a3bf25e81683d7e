import { clip } from '../../core/text.ts';
import { lineEnds, placeOf, spanOfLine } from './lines.ts';
import { loosen, type Searched } from './loose.ts';

/** These bounds make the search a fixed number of passes over the file. */
const most = { probesOfAKind: 8, probeCharacters: 80, hitsOfAProbe: 50, linesShown: 24, lineCharacters: 200 };

/** Pieces of `find` to look for: its outer lines, which are most often right, and its longest words. */
function probesOf(find: string): string[] {
  const outer = [...find.slice(0, 2000).split('\n', 6), ...find.slice(-2000).split('\n').slice(-4)];
  const words = [...new Set(find.slice(0, 4000).match(/[\p{L}\p{M}\p{N}_]{3,}/gu))].sort((a, b) => b.length - a.length);
  const probes = [outer.filter(Boolean), words].flatMap((kind) => kind.slice(0, most.probesOfAKind));
  return [...new Set(probes.map((probe) => probe.slice(0, most.probeCharacters)))];
}

/** The real lines that share most with `find`, numbered, or undefined if none shares anything. Only ever shown. */
export function nearestLines(forms: Searched, find: string): string | undefined {
  const [text, loose, wanted] = [forms.text, forms.loose(), loosen(find)];
  const probes = probesOf(wanted).map((probe) => {
    const hits: number[] = [];
    for (
      let at = loose.indexOf(probe);
      at !== -1 && hits.length < most.hitsOfAProbe;
      at = loose.indexOf(probe, at + 1)
    ) {
      hits.push(at);
    }
    return { hits, weight: probe.length / hits.length };
  });
  const reach = 2 * wanted.length + 200;
  let best: { score: number; start: number; end: number } | undefined;
  for (const start of probes.flatMap(({ hits }) => hits)) {
    let [score, end] = [0, start];
    for (const { hits, weight } of probes) {
      const hit = hits.find((at) => at >= start && at <= start + reach);
      if (hit !== undefined) [score, end] = [score + weight, Math.max(end, hit)];
    }
    const isTighter = score === best?.score && end - start < best.end - best.start;
    if (!best || score > best.score || isTighter) best = { score, start, end };
  }
  if (!best) return undefined;

  const { line, column } = placeOf(loose, best.start);
  const first = Math.max(line - 1, 0);
  const last = Math.max(placeOf(loose, best.end).line, line + placeOf(wanted, wanted.length).line) + 1;
  return text
    .slice(spanOfLine(text, first).start)
    .trimEnd()
    .split(lineEnds, Math.min(last - first + 1, most.linesShown))
    .map((real, index) => {
      // On a minified line, the start says nothing about the match.
      const shown = first + index === line && column > most.lineCharacters ? `…${real.slice(column - 40)}` : real;
      return `${first + index + 1}: ${clip(shown, most.lineCharacters).toWellFormed()}`;
    })
    .join('\n');
}
