import { useState } from 'react';
import { limits, megabytes } from '../../../../../src/core/limits.ts';

export type Picture = { id: number; name: string; dataUrl: string; use: 'look' | 'asset' };

/** Base64 takes four bytes for three, and the instruction needs a little room too. */
const mostBytes = Math.min(limits.fileBytes, limits.requestBytes * 0.7);

let lastId = 0;

function read(file: File): Promise<Picture> {
  const { promise, resolve, reject } = Promise.withResolvers<Picture>();
  const canBeSeen = /png|jpeg|webp/.test(file.type) && file.size <= limits.pictureForModel.bytes;
  const reader = new FileReader();
  reader.onload = () =>
    resolve({ id: ++lastId, name: file.name, dataUrl: String(reader.result), use: canBeSeen ? 'look' : 'asset' });
  reader.onerror = () => reject(new Error(`"${file.name}" could not be read: choose it again.`));
  reader.readAsDataURL(file);
  return promise;
}

function refuseUnfit({ name, type, size }: File) {
  if (!type.startsWith('image/')) throw new Error(`"${name}" is not a picture: upload other files in the Code tab.`);
  if (size === 0) throw new Error(`"${name}" is empty: save it again.`);
  if (size > mostBytes) throw new Error(`"${name}" is over ${megabytes(mostBytes)}: attach a smaller picture.`);
}

/** The pictures that will go with the next instruction. */
export function usePictures() {
  const [pictures, setPictures] = useState<Picture[]>([]);
  const [error, setError] = useState<Error | null>(null);

  async function add(files: File[]) {
    setError(null);
    let room = limits.picturesInEdit - pictures.length;
    for (const file of files) {
      try {
        refuseUnfit(file);
        if (room-- <= 0) {
          throw new Error(`An instruction takes ${limits.picturesInEdit} pictures: send the others with the next one.`);
        }
        const picture = await read(file);
        setPictures((before) => [...before, picture]);
      } catch (refused) {
        setError(refused as Error);
      }
    }
  }

  return {
    pictures,
    error,
    add,
    setUse: (id: number, use: Picture['use']) =>
      setPictures((before) => before.map((picture) => (picture.id === id ? { ...picture, use } : picture))),
    remove(removed: Picture[]) {
      setError(null);
      setPictures((before) => before.filter(({ id }) => removed.every((picture) => picture.id !== id)));
    },
  };
}

export type Pictures = ReturnType<typeof usePictures>;
