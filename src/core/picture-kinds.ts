import { imageSize } from 'image-size';
import { textOf } from './text.ts';

/** What browsers can show, by usual extension. */
export const pictureKinds = {
  png: { label: 'PNG', mediaType: 'image/png' },
  jpg: { label: 'JPEG', mediaType: 'image/jpeg' },
  webp: { label: 'WebP', mediaType: 'image/webp' },
  gif: { label: 'GIF', mediaType: 'image/gif' },
  avif: { label: 'AVIF', mediaType: 'image/avif' },
  svg: { label: 'SVG', mediaType: 'image/svg+xml' },
  ico: { label: 'ICO', mediaType: 'image/x-icon' },
} as const;

export type PictureKind = keyof typeof pictureKinds;

export interface PictureFacts {
  kind: PictureKind;
  /** In pixels, as it is shown. A drawing has none. */
  size?: { width: number; height: number };
}

const isKind = (name = ''): name is PictureKind => Object.hasOwn(pictureKinds, name);

export function kindOfPath(path: string): PictureKind | undefined {
  const extension = path.match(/\.(\w+)$/)?.[1]?.toLowerCase();
  if (extension === 'jpeg') return 'jpg';
  return isKind(extension) ? extension : undefined;
}

/** Drawing programs put long preambles first, and many leave out the size, so only the root element counts. */
function isSvg(content: Uint8Array): boolean {
  const markup = textOf(content)?.slice(0, 20_000).trimStart();
  if (!markup?.startsWith('<')) return false;
  return markup.replace(/<!--.*?(-->|$)/gs, '').match(/<([a-z][\w:]*)/i)?.[1] === 'svg';
}

/** Goes by the content, since a file's name is often wrong. Undefined for anything that browsers cannot show. */
export function identifyPicture(content: Uint8Array): PictureFacts | undefined {
  if (isSvg(content)) return { kind: 'svg' };
  try {
    const { type, width, height, orientation = 1 } = imageSize(content);
    if (!isKind(type) || type === 'svg') return undefined;
    // EXIF's orientations from 5 on lie on their side.
    return { kind: type, size: orientation >= 5 ? { width: height, height: width } : { width, height } };
  } catch {
    return undefined;
  }
}

/** Completes a sentence that starts with a file's name, for content that `identifyPicture` does not know. */
export function whyNoPicture(content: Uint8Array): string {
  if (content.byteLength === 0) return 'is empty';
  const isHeic = /^ftyp(hei|hev|mif1)/.test(Buffer.from(content.subarray(4, 12)).toString('latin1'));
  return isHeic ? 'is a HEIC photo, which most browsers cannot show' : 'is not a picture that browsers can show';
}
