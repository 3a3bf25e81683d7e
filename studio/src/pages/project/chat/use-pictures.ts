import { useState } from 'react';
import { limits, megabytes } from '../../../../../src/core/limits.ts';
import { dataUrlOf } from '../../../api/data-url.ts';
import type { Edit } from '../use-editing.ts';

export type Picture = { id: number; name: string; dataUrl: string; use: 'look' | 'asset' };

/** Base64 takes four bytes for three, and the instruction needs a little room too. */
const mostBytes = Math.min(limits.fileBytes, limits.requestBytes * 0.7);

let lastId = 0;

async function read(file: File, use?: Picture['use']): Promise<Picture> {
  const canBeSeen = /png|jpeg|webp/.test(file.type) && file.size <= limits.pictureForModel.bytes;
  const dataUrl = await dataUrlOf(file, file.name);
  return { id: ++lastId, name: file.name, dataUrl, use: use ?? (canBeSeen ? 'look' : 'asset') };
}

function refuseUnfit({ name, type, size }: File) {
  if (!type.startsWith('image/')) throw new Error(`"${name}" is not a picture: upload other files in the Code tab.`);
  if (size === 0) throw new Error(`"${name}" is empty: save it again.`);
  if (size > mostBytes) throw new Error(`"${name}" is over ${megabytes(mostBytes)}: attach a smaller picture.`);
}

async function download({ name, url }: Edit['pictures'][number]): Promise<File> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error(`"${name}" could not be fetched: attach it again.`);
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}

/** The pictures that will go with the next instruction. */
export function usePictures() {
  const [pictures, setPictures] = useState<Picture[]>([]);
  const [error, setError] = useState<Error | null>(null);

  async function add(files: File[], uses: Picture['use'][] = []) {
    setError(null);
    let room = limits.picturesInEdit - pictures.length;
    for (const [position, file] of files.entries()) {
      try {
        refuseUnfit(file);
        if (room-- <= 0) {
          throw new Error(`An instruction takes ${limits.picturesInEdit} pictures: send the others with the next one.`);
        }
        const picture = await read(file, uses[position]);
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
    addSent(sent: Edit['pictures']) {
      const uses = sent.map(({ use }) => use);
      return Promise.all(sent.map(download)).then((files) => add(files, uses), setError);
    },
    setUse: (id: number, use: Picture['use']) =>
      setPictures((before) => before.map((picture) => (picture.id === id ? { ...picture, use } : picture))),
    remove(removed: Picture[]) {
      setError(null);
      setPictures((before) => before.filter(({ id }) => removed.every((picture) => picture.id !== id)));
    },
  };
}

export type Pictures = ReturnType<typeof usePictures>;
