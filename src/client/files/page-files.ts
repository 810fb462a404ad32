import { randomId } from "../../base/random-id.js";
import { invalidRequest } from "../../protocol/errors.js";
import type { FilePart } from "../../protocol/files.js";
import type { Attachment } from "../snapshot.js";
import type { Cell, TabMemory } from "../tab/tab-memory.js";

/** What a page knows of its user's files. All work on them is in `parts/files.ts`, which loads on use. */
export class PageFiles {
  /** The bytes that the server doesn't have yet, by id. */
  readonly held = new Map<string, File>();
  /** The files for the next message. */
  draft: readonly Attachment[] = [];
  /** The last page's draft, held back until the server shows that the user is the same. */
  withheld: readonly FilePart[] = [];
  /** Aborts when the page is hidden away, or its user goes. */
  signal: AbortSignal;
  readonly #stored: Cell<FilePart[]>;
  readonly #changed: () => void;

  constructor(memory: TabMemory, changed: () => void, signal: AbortSignal) {
    this.#stored = memory.tabCell("attachments");
    this.#changed = changed;
    this.signal = signal;
  }

  get hasStoredDraft(): boolean {
    return this.#stored.get() !== undefined;
  }

  /** Begins a visit, with what the tab's last page left. */
  open(signal: AbortSignal): void {
    this.signal = signal;
    this.draft = [];
    this.withheld = this.#stored.get() ?? [];
  }

  /** Gives a new file its id. One that has an id keeps it. */
  hold(given: Blob | FilePart): FilePart {
    if (given?.type === "file" && "id" in given) return toPart(given);
    if (typeof (given as Blob)?.arrayBuffer !== "function")
      throw invalidRequest("invalid_attachment", "An attachment must be a File.");
    const { name = "file", type: mediaType, size } = given as File;
    const id = randomId();
    this.held.set(id, new File([given as Blob], name, { type: mediaType }));
    return { type: "file", id, name, mediaType, size };
  }

  setDraft(draft: readonly Attachment[]): void {
    this.draft = draft;
    const kept = [...this.withheld, ...draft.filter(({ status }) => status !== "failed")];
    this.#stored.set(kept.length > 0 ? kept.map(toPart) : undefined);
    this.#changed();
  }

  /** A file that is in the draft already moves to its end. */
  addToDraft(files: ArrayLike<Blob | FilePart>): void {
    const added = Array.from(files, (file) => this.hold(file));
    this.takeFromDraft(added);
    const uploading = added.map((file) => ({ ...file, status: "uploading" as const }));
    this.setDraft([...this.draft, ...uploading]);
  }

  takeFromDraft(files: readonly Pick<FilePart, "id">[] = []): void {
    const others = this.draft.filter(({ id }) => !files.some((file) => file.id === id));
    if (others.length < this.draft.length) this.setDraft(others);
  }

  /** For a user who has gone. */
  forget(): void {
    this.withheld = [];
    this.setDraft([]);
    this.held.clear();
  }
}

/** The IndexedDB database that has a copy of `held`. */
export function filesDatabase({ serverKey }: TabMemory): string {
  return `${serverKey}:files`;
}

export function toPart({ id, name, mediaType, size }: FilePart): FilePart {
  return { type: "file", id, name, mediaType, size };
}
