import { createHash, randomUUID } from "node:crypto";
import type { AgentError } from "../../protocol/errors.js";
import type { FilePart } from "../../protocol/files.js";
import type { Outcome } from "../../protocol/outcome.js";
import { conflict, notFound, refused } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import { accountOf, type Quotas } from "../quotas/quotas.js";
import type { Throttle } from "../quotas/throttle.js";
import type { Caller } from "../turn/turn.js";
import { type DescribedFile, type FileStore, type StoredFile, toFilePart } from "./file-store.js";
import { cleanName, inspectFile, type Upload } from "./inspect-file.js";
import { readChunks } from "./read-chunks.js";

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

export function uploaderOf(caller: Caller): Uploader {
  return { owner: caller.owner, account: accountOf(caller) };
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

export function tooManyFiles(limit: number): AgentError {
  const message =
    limit === 0
      ? "This assistant takes no attachments."
      : `A message can have ${limit} files at most. Please remove some.`;
  return refused("too_many_files", message);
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

  /**
   * For a protocol whose files come with their message. Stores them under new ids and runs `use`,
   * which should bind them. If anything is refused, none of them stays.
   */
  async withSaved<Result>(
    uploader: Uploader,
    uploads: Upload[],
    use: (ids: string[]) => Promise<Result>,
  ): Promise<Result> {
    const ids: string[] = [];
    try {
      for (const upload of uploads) ids.push((await this.save(uploader, randomUUID(), upload)).id);
      return await use(ids);
    } catch (error) {
      await Promise.allSettled(ids.map((id) => this.discard(uploader.owner, id)));
      throw error;
    }
  }

  /** Stores what a server tool returned. It is bound at once, since no request will name it. */
  async saveReturned(turn: Uploader & OwnedConversation, blob: Blob): Promise<FilePart> {
    const { store, limits } = this.#dependencies;
    const name = blob instanceof File ? blob.name : "";
    if (blob.size > limits.fileBytes) throw fileTooLarge(name, limits.fileBytes);
    const bytes = Buffer.from(await blob.arrayBuffer());
    const upload: Upload = { name, statedType: blob.type, purpose: "result", bytes };
    const file = await this.save(turn, randomUUID(), upload);
    await store.bindFiles(turn.owner, [file.id], turn.conversationId);
    return file;
  }

  /** A whole file, for a server tool. */
  async open(owner: string, id: string): Promise<File> {
    const file = await this.get(owner, id);
    return new File([await this.read(owner, file)], file.name, { type: file.mediaType });
  }

  /** Throws `file_not_found`, also for a file that is someone else's. */
  async get(owner: string, id: string): Promise<DescribedFile> {
    const stored = await this.#findOne(owner, id);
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

  /** A file that the conversation has. */
  async findInConversation(
    { owner, conversationId }: OwnedConversation,
    id: unknown,
  ): Promise<DescribedFile | undefined> {
    const stored = await this.#findOne(owner, id);
    return stored?.conversationId === conversationId ? stored.file : undefined;
  }

  /** `id` may be anything, since it can come from an address or a model. */
  async #findOne(owner: string, id: unknown): Promise<StoredFile | undefined> {
    if (typeof id !== "string" || !FILE_ID.test(id)) return undefined;
    return (await this.#dependencies.store.findFiles(owner, [id]))[0];
  }

  /** The bytes from `start` up to `end`. Throws `file_not_found` if the file is deleted meanwhile. */
  chunks(
    owner: string,
    file: FilePart,
    start?: number,
    end?: number,
  ): AsyncGenerator<Uint8Array, void> {
    return readChunks(this.#dependencies.store, owner, file, start, end);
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
    if (files > filesPerMessage) throw tooManyFiles(filesPerMessage);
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
