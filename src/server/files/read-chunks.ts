import type { FilePart } from "../../protocol/files.js";
import { notFound } from "../base/errors.js";
import { FILE_CHUNK_BYTES, type FileStore } from "./file-store.js";

/** A file's bytes from `start` up to `end`, a piece at a time. Throws if it is deleted meanwhile. */
export async function* readChunks(
  store: Pick<FileStore, "readFileChunk">,
  owner: string,
  file: FilePart,
  start = 0,
  end = file.size,
): AsyncGenerator<Uint8Array, void> {
  const first = Math.floor(start / FILE_CHUNK_BYTES);
  for (let position = first; position * FILE_CHUNK_BYTES < Math.min(end, file.size); position++) {
    const chunk = await store.readFileChunk(owner, file.id, position);
    if (!chunk) throw notFound("file");
    const offset = position * FILE_CHUNK_BYTES;
    yield chunk.subarray(Math.max(0, start - offset), end - offset);
  }
}
