import type { FilePart } from "../../protocol/files.js";

/** What was learned of a file's content at its upload, so that nothing needs its bytes to know. */
export interface FileFacts {
  /** Of an image, in pixels. */
  longestSide?: number;
  /** Of a PDF. It is an estimate. */
  pages?: number;
  text?: {
    lines: number;
    /** Its first lines. */
    start: string;
    isWhole: boolean;
  };
}

export type DescribedFile = FilePart & { facts: FileFacts };

export interface StoredFile {
  file: DescribedFile;
  /** Of the bytes as they were uploaded. It tells a repeated upload from another file. */
  hash: string;
  /** Undefined until a message or a result has bound it. */
  conversationId?: string;
}

/** A file is stored and read in pieces of this size, so that no query or download holds much. */
export const FILE_CHUNK_BYTES = 512 * 1024;

/** Ids are each owner's own, so nobody can take or probe another's. */
export interface FileStore {
  /** False if the owner has a file of this id. */
  insertFile(owner: string, stored: StoredFile, bytes: Uint8Array): Promise<boolean>;
  /** Those that exist, in no order. */
  findFiles(owner: string, ids: string[]): Promise<StoredFile[]>;
  /** Undefined once the file is gone. */
  readFileChunk(owner: string, id: string, position: number): Promise<Uint8Array | undefined>;
  /** Gives those that are unbound to the conversation, with which they are then deleted. */
  bindFiles(owner: string, ids: string[], conversationId: string): Promise<void>;
  deleteUnboundFile(owner: string, id: string): Promise<void>;
}

export function toFilePart({ id, name, mediaType, size }: FilePart): FilePart {
  return { type: "file", id, name, mediaType, size };
}

export function countChunks({ size }: FilePart): number {
  return Math.ceil(size / FILE_CHUNK_BYTES);
}
