import { escapeHtml } from '../../core/text.ts';
import { eachFile } from '../../core/tree.ts';
import type { ProjectDeps } from '../../projects/deps.ts';
import { siteOf } from '../../projects/sites.ts';
import type { Project } from '../../store/schema.ts';
import type { ZipFile } from '../../transfer/zip.ts';
import { withOverlay } from '../overlay.ts';
import { iconsFor } from './icons.ts';
import { identityOf, shortNameOf, tidyName } from './identity.ts';
import { nativeSteps } from './steps.ts';

/** Its packages are not always released together, and `cap sync` warns unless their minor versions agree. */
const capacitorVersion = '~9.1.0';

/** The names and sizes from which @capacitor/assets makes each platform's own. */
const wantedIcons = {
  'assets/icon-only.png': { shape: 'filled', size: 1024 },
  'assets/icon-foreground.png': { shape: 'maskable', size: 1024 },
  'assets/icon-background.png': { shape: 'background', size: 1024 },
  'assets/splash.png': { shape: 'splash', size: 2732 },
} as const;

/** Android's id is also a Java package, in which none of these may stand. */
const javaWords = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while`.split(/\s+/),
);

/** An app's host name backwards, in the letters and digits that both stores take. */
export function appIdOf(hostname: string): string {
  const labels = hostname.replace(/\.localhost$/, '.setherion.app').split('.');
  return labels
    .map((label) => label.replace(/[^a-z0-9]/g, ''))
    .map((part) => (/^[a-z]/.test(part) && !javaWords.has(part) ? part : `app${part}`))
    .reverse()
    .join('.');
}

/** Capacitor pastes the name into XML and property lists, where these marks have a meaning. */
function nativeNameOf(name: string): string {
  const curled = shortNameOf(name).replaceAll("'", '’').replaceAll('"', '”');
  return tidyName(curled.replace(/[<>\\$]/g, ' ').replace(/^[\s@?]+/, '')) || 'App';
}

const json = (value: object) => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

function packageOf(slug: string) {
  const add = (platform: string) => `cap add ${platform} && capacitor-assets generate --${platform} && cap sync`;
  return {
    name: `${slug}-native`,
    version: '1.0.0',
    private: true,
    scripts: { 'add:android': add('android'), 'add:ios': add('ios') },
    dependencies: Object.fromEntries(
      ['android', 'core', 'ios'].map((name) => [`@capacitor/${name}`, capacitorVersion]),
    ),
    devDependencies: { '@capacitor/assets': '^4.0.0', '@capacitor/cli': capacitorVersion },
  };
}

const readmeOf = (version: number, backendUrl: string) => `# Your app, for the stores

This is a [Capacitor](https://capacitorjs.com/docs) project. \`www\` holds version ${version} of the app, and \`assets\` its icons.

${nativeSteps.map((step, index) => `${index + 1}. ${step}`).join('\n')}

## Its backend

Records, users and uploads stay at ${backendUrl}, which the \`setherion-backend\` tag in \`www\`'s pages names. Phones must
be able to reach that address over HTTPS, and the app must stay published there.

## What the stores ask for

Screenshots, a privacy policy, and a test account if the app has sign-in. An app in which people sign up must let them
have their account deleted. Apple may turn down an app that offers no more than a website does.
`;

/** A Capacitor project around one version's built site. */
export async function* nativeKit(
  { store, builder, addresses }: ProjectDeps,
  project: Project,
  version: number,
): AsyncGenerator<ZipFile> {
  const site = { tree: await siteOf({ store, builder }, project.id, version), read: store.readBlobs };
  const identity = await identityOf(site);
  const name = identity.name ?? tidyName(project.name);
  // The slug's address, since it goes on answering when the slug or the custom domain changes.
  const backendUrl = addresses.appUrl(project.slug);
  const { hostname, protocol } = new URL(backendUrl);
  const overHttp = protocol === 'http:' && { server: { cleartext: true }, android: { allowMixedContent: true } };
  const config = { appId: appIdOf(hostname), appName: nativeNameOf(name), webDir: 'www', ...overHttp };

  yield ['README.md', Buffer.from(readmeOf(version, backendUrl))];
  yield ['package.json', json(packageOf(project.slug))];
  yield ['capacitor.config.json', json(config)];
  yield ['.gitignore', Buffer.from('node_modules\n')];
  yield* await iconsFor(site, identity.iconPaths, name, wantedIcons).draw();
  const html = `<meta name="setherion-backend" content="${escapeHtml(backendUrl)}">`;
  const app = withOverlay(site, { tags: [{ html, unless: 'setherion-backend' }] });
  for await (const [path, content] of eachFile(app)) yield [`www/${path}`, content];
}
