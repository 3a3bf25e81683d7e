import { encode } from 'uqr';

const pixelsInModule = 12;

/** A PNG, black on white whatever it is shown on, with the margin that scanners need. */
export async function qrCode(text: string): Promise<Buffer<ArrayBuffer>> {
  const { default: sharp } = await import('sharp');
  const { data, size } = encode(text, { ecc: 'M', border: 4 });
  const modules = Uint8Array.from(data.flat(), (isDark) => (isDark ? 0 : 255));
  const image = sharp(modules, { raw: { width: size, height: size, channels: 1 } });
  const png = await image
    .resize({ width: size * pixelsInModule, kernel: 'nearest' })
    .png()
    .toBuffer();
  return Buffer.from(png);
}
