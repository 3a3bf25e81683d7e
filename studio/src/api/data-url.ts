/** A file from the person's device as a `data:` address. `name` is for the error. */
export function dataUrlOf(content: Blob, name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`"${name}" could not be read from your device: choose it again.`));
    reader.readAsDataURL(content);
  });
}

/** The type may hold a comma, and the content cannot. An empty file's address may have neither. */
export const base64In = (dataUrl: string) => (dataUrl.includes(',') ? dataUrl.slice(dataUrl.lastIndexOf(',') + 1) : '');
