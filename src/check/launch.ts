import type { Browser } from 'playwright-core';
import { clip } from '../core/text.ts';
import { howToGetBrowser } from './find-browser.ts';
import { gateHost } from './gate.ts';

export const quietFlags = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Shuts what does not go through a context's proxy: name look-ups, direct connections and WebRTC's UDP. */
const confiningFlags = [
  `--host-resolver-rules=MAP ${gateHost} 127.0.0.1, MAP * ~NOTFOUND`,
  // Chrome reads the first spelling, and the headless shell the second.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--js-flags=--max-old-space-size=512',
];

/** All that a browser needs to start. The rest of the environment may hold secrets. */
const harmlessVariable =
  /^(PATH|HOME|LANG|TZ|TMPDIR|TE?MP|LD_LIBRARY_PATH|FONTCONFIG_(PATH|FILE)|XDG_RUNTIME_DIR|SYSTEM(ROOT|DRIVE)|WINDIR|USERPROFILE|(LOCAL)?APPDATA)$/i;

/** The browser is driven over a pipe and quits when that closes, so it ends with this process however that ends. */
export async function launch(executablePath: string): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath,
    args: [...quietFlags, ...confiningFlags],
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => harmlessVariable.test(name))),
    // Chromium refuses to start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    timeout: 30_000,
  });
}

export function whyNotStarted(path: string, { message }: Error): string {
  if (/No usable sandbox|sandboxing failed|Failed to move to new namespace/i.test(message)) {
    return `The browser ${path} cannot start its sandbox: allow user namespaces, or install the browser's sandbox helper (on Debian, "apt install chromium-sandbox").`;
  }
  const cause = message.match(/(?<=\[err\] ).+/g)?.at(-1) ?? message.replace(/^\S+: |\n.*/gs, '');
  return `The browser ${path} did not start (${clip(cause, 200)}): ${howToGetBrowser}.`;
}
