import { type Addresses, isPublicAddress } from '../../core/addresses.ts';
import { reachWarning } from '../reach.ts';

export const easySteps = (url: string) => [
  `Point the phone's camera at the QR code, or open ${url} on the phone.`,
  'iPhone: in Safari, tap Share (it may be under the ⋯ button), then Add to Home Screen, then Add.',
  'Android: in Chrome, tap the ⋮ menu, then Install app or Add to Home screen.',
  'Open it from the home screen once while online. After that it opens offline too, and each publish reaches it by itself.',
];

export const nativeSteps = [
  'Unzip the kit, and run `npm install` in its folder, with Node 24 or newer.',
  'Check `appId` in capacitor.config.json: the stores never let it change.',
  'Android: install Android Studio, then run `npm run add:android` and `npx cap open android`. Press Run to try the app.',
  'Google Play: in Android Studio, choose Build, then Generate Signed App Bundle, and keep the key. Upload the bundle in the Play Console, which needs a developer account.',
  'iPhone: on a Mac with Xcode, run `npm run add:ios` and `npx cap open ios`. Choose your team under Signing & Capabilities, and press Run.',
  'App Store: in Xcode, choose Product, then Archive, then Distribute App, and submit it in App Store Connect, which needs the Apple Developer Program.',
  'To update it: publish, get a new kit, replace your `www` folder with the new one, run `npx cap sync`, raise the version number and upload again.',
];

/** Why a phone could not use an app's address, and what to do about it. */
export async function phoneWarning(addresses: Addresses, url: string): Promise<string | undefined> {
  const { protocol, hostname } = new URL(url);
  const remedy =
    'put this server behind HTTPS with a wildcard name, and set SETHERION_APPS_URL to it, such as https://*.apps.example.com';
  if (hostname.endsWith('.localhost')) {
    return `A phone cannot reach ${url}, which works on this machine only: ${remedy}.`;
  }
  const unreachable = hostname.endsWith(`.${addresses.appsDomain}`) && (await reachWarning(addresses));
  if (unreachable) return `A phone cannot reach ${url} yet. ${unreachable}`;
  if (protocol !== 'https:') return `Phones install apps, and trust their backends, over HTTPS only: ${remedy}.`;
  if (isPublicAddress(url)) return undefined;
  return `${url} is a private address: the phone must be on the same network, and trust its certificate.`;
}
