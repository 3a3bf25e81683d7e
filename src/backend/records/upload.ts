/** A file on its way into a record. It is a class so that no JSON can pass for one. */
export class Upload {
  readonly name: string;
  readonly type: string;
  readonly content: Uint8Array;

  constructor(name: string, type: string, content: Uint8Array) {
    this.name = name;
    this.type = type;
    this.content = content;
  }
}

export interface StoredFile {
  name: string;
  type: string;
  bytes: number;
  hash: string;
}
