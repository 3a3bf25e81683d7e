/** Reserved for outputs that are named after their content. A project cannot put files here through `public/`. */
export const assetFolder = '_assets/';

export function isHashedAsset(sitePath: string): boolean {
  return sitePath.startsWith(assetFolder);
}
