import { send } from '../bench/http.ts';
import { createVisitor, textOfKind } from '../bench/preview.ts';
import { type App, marksIn, unmarkedVersion } from './app.ts';
import { type Answer, patienceSeconds } from './caller.ts';
import type { Report } from './report.ts';
import { within } from './waiting.ts';

/** Loads the live app with an empty cache, and gives its version. It may be unreachable, but never in pieces. */
export async function visit(app: App, report: Report): Promise<Answer<number>> {
  const broken = (detail: string) => report.violation('no visitor gets a half-published app', `${app.url}: ${detail}`);
  try {
    const assets = await within(patienceSeconds, createVisitor()(app.url));
    const scripts = textOfKind(assets, '.js');
    const [inScripts, inStyles] = [marksIn(scripts), marksIn(textOfKind(assets, '.css'))];
    const version = unmarkedVersion + inScripts.length;
    if (!scripts.includes('Marks: ')) broken('the page does not load the app.');
    else if (inScripts.join() !== inStyles.join()) broken('its script and its styles are of different versions.');
    else if (!app.everSentLive.has(version)) broken(`version ${version} is live, which nobody published.`);
    // As a slow visitor would, whose page came before a publish and whose files are fetched after it.
    const earlier = app.lastAssets.filter((address) => !assets.has(address));
    app.lastAssets = [...assets.keys()];
    await within(patienceSeconds, Promise.all(earlier.map((address) => send(new URL(address), {}))));
    return { value: version };
  } catch (error) {
    const { status, code, message } = error as NodeJS.ErrnoException & { status?: number };
    if (status && status < 500 && status !== 429) broken(message.slice(0, 100).trim());
    return { cause: status ? `HTTP ${status} for a visitor` : (code ?? message) };
  }
}
