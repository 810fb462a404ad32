import { createHash } from "node:crypto";
import type { AgentError } from "../../protocol/errors.js";
import type { FilePart } from "../../protocol/files.js";
import type { Outcome } from "../../protocol/outcome.js";
import { conflict, notFound, refused } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import type { Quotas } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import {
  type DescribedFile,
  FILE_CHUNK_BYTES,
  type FileStore,
  type StoredFile,
  toFilePart,
} from "./file-store.js";
import { cleanName, inspectFile, type Upload } from "./inspect-file.js";

/** What a file is charged beyond its bytes, so that countless tiny ones aren't free. */
const ROW_BYTES = 2_000;

const FILE_ID = /^[\w-]{16,64}$/;

export interface FilesDependencies {
  store: FileStore;
  quotas: Quotas;
  throttle: Throttle;
  limits: Pick<Limits, "fileBytes" | "filesPerMessage">;
}

/** Whose file it is, and whose budget pays for it. */
export interface Uploader {
  owner: string;
  account: string;
}

export interface OwnedConversation {
  owner: string;
  conversationId: string;
}

export function fileTooLarge(name: string, limit: number): AgentError {
  const megabytes = limit / 2 ** 20;
  const size = Number.isInteger(megabytes)
    ? `${megabytes} MB`
    : `${limit.toLocaleString("en")} bytes`;
  return refused("file_too_large", `"${cleanName(name)}" is too large. The limit is ${size}.`);
}

/** The operations on stored files. Each finds only what belongs to the given owner. */
export class Files {
  readonly #dependencies: FilesDependencies;

  constructor(dependencies: FilesDependencies) {
    this.#dependencies = dependencies;
  }

  /** Stores a file, unbound. The same upload again gives the same answer, and costs nothing. */
  async save({ owner, account }: Uploader, id: string, upload: Upload): Promise<FilePart> {
    const { store, quotas, throttle, limits } = this.#dependencies;
    if (upload.bytes.length > limits.fileBytes) throw fileTooLarge(upload.name, limits.fileBytes);
    const meter = throttle.meter(account);
    const hash = meter.measure(() => createHash("sha256").update(upload.bytes).digest("hex"));

    for (;;) {
      const [existing] = await store.findFiles(owner, [id]);
      if (existing?.hash === hash) return toFilePart(existing.file);
      if (existing) throw conflict("file_id_taken", "Another file was uploaded with this id.");

      const { bytes, ...described } = await inspectFile(upload, meter);
      const file: DescribedFile = { type: "file", id, size: bytes.length, ...described };
      const inserted = await quotas.storeWithinBudget(account, bytes.length + ROW_BYTES, () =>
        store.insertFile(owner, { file, hash }, bytes),
      );
      if (inserted) return toFilePart(file);
    }
  }

  /** Throws `file_not_found`, also for a file that is someone else's. */
  async get(owner: string, id: string): Promise<DescribedFile> {
    const [stored] = await this.#dependencies.store.findFiles(owner, [id]);
    if (!stored) throw notFound("file");
    return stored.file;
  }

  /** The files of these ids that the conversation has or may take, by id. */
  async #find(
    { owner, conversationId }: OwnedConversation,
    ids: string[],
  ): Promise<Map<string, DescribedFile>> {
    const fits = (stored: StoredFile): boolean =>
      (stored.conversationId ?? conversationId) === conversationId;
    const found = ids.length > 0 ? await this.#dependencies.store.findFiles(owner, ids) : [];
    return new Map(found.filter(fits).map(({ file }) => [file.id, file]));
  }

  /** A file that the conversation has. `id` may be anything, since it comes from a model. */
  async findInConversation(
    { owner, conversationId }: OwnedConversation,
    id: unknown,
  ): Promise<DescribedFile | undefined> {
    if (typeof id !== "string" || !FILE_ID.test(id)) return undefined;
    const [stored] = await this.#dependencies.store.findFiles(owner, [id]);
    return stored?.conversationId === conversationId ? stored.file : undefined;
  }

  /** The bytes from `start` up to `end`. Throws `file_not_found` if the file is deleted meanwhile. */
  async *chunks(
    owner: string,
    file: FilePart,
    start = 0,
    end = file.size,
  ): AsyncGenerator<Uint8Array, void> {
    const first = Math.floor(start / FILE_CHUNK_BYTES);
    for (let position = first; position * FILE_CHUNK_BYTES < Math.min(end, file.size); position++) {
      const chunk = await this.#dependencies.store.readFileChunk(owner, file.id, position);
      if (!chunk) throw notFound("file");
      const offset = position * FILE_CHUNK_BYTES;
      yield chunk.subarray(Math.max(0, start - offset), end - offset);
    }
  }

  async read(
    owner: string,
    file: FilePart,
    start?: number,
    end?: number,
  ): Promise<Buffer<ArrayBuffer>> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.chunks(owner, file, start, end)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  /** Does nothing to a file that a conversation has. */
  discard(owner: string, id: string): Promise<void> {
    return this.#dependencies.store.deleteUnboundFile(owner, id);
  }

  checkCount(files: number): void {
    const { filesPerMessage } = this.#dependencies.limits;
    if (files <= filesPerMessage) return;
    const message = `The message has ${files} files, and the limit is ${filesPerMessage}. Please remove some.`;
    throw refused("too_many_files", message);
  }

  /** A new message's files, in its order. Storing its turn binds them. */
  async forMessage(conversation: OwnedConversation, givenIds: string[]): Promise<DescribedFile[]> {
    const ids = [...new Set(givenIds)];
    this.checkCount(ids.length);
    const found = await this.#find(conversation, ids);
    return ids.map((id) => {
      const file = found.get(id);
      if (!file)
        throw notFound("file", "An attached file is no longer there. Please attach it again.");
      return file;
    });
  }

  /**
   * Binds a result's files, and describes them as they are stored. It refuses nothing, since the
   * call has happened.
   */
  async bindResult(conversation: OwnedConversation, outcome: Outcome): Promise<Outcome> {
    if (!outcome.files?.length) return outcome;
    const { owner, conversationId } = conversation;
    const ids = [...new Set(outcome.files.map(({ id }) => id))];
    await this.#dependencies.store.bindFiles(owner, ids, conversationId);
    const found = await this.#find(conversation, ids);
    const files = ids.flatMap((id) => found.get(id) ?? []).map(toFilePart);
    if (files.length === ids.length) return { ...outcome, files };
    const lost = `${ids.length - files.length} of the result's files couldn't be kept, so the user doesn't have them.`;
    return { ...outcome, files, note: [outcome.note, lost].filter(Boolean).join(" ") };
  }
}
