import { oncePerSite, withOverlay } from './overlay.ts';
import { bridgeFunction } from './preview-bridge-script.ts';

const path = '_setherion/preview.js';

/** A site as its preview serves it: with the script through which the studio at `platform` follows the page. */
export const withBridge = oncePerSite((site, platform: string) =>
  withOverlay(site, {
    tags: [`<script src="/${path}"></script>`],
    files: { [path]: `(${bridgeFunction})(${JSON.stringify(platform)});\n` },
  }),
);
