/** The kinds that every browser can write. */
export const canConvertTo = (mediaType: string) => mediaType === 'image/png' || mediaType === 'image/jpeg';

/** A phone's full-size photo would pass the limit on a file as a PNG, and Safari's on a canvas. */
const longestSide = 2560;

/** The picture that an image element shows, as a file of another kind. */
export function convert(image: HTMLImageElement, mediaType: string): Promise<Blob> {
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(1, longestSide / Math.max(width, height));
  const canvas = Object.assign(document.createElement('canvas'), { width: width * scale, height: height * scale });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  if (mediaType === 'image/jpeg') {
    // JPEG has no transparency, and would make it black.
    context.fillStyle = 'white';
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => {
    const failure = new Error('This browser could not convert the picture: choose another one.');
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(failure)), mediaType, 0.9);
  });
}
