import { AgentError } from "../../../protocol/errors.js";
import { FILES_PER_RESULT, type FilePart, type FilePurpose } from "../../../protocol/files.js";
import type { Outcome } from "../../../protocol/outcome.js";
import { sha256 } from "../../base/hash.js";
import type { Engine } from "../../engine/engine.js";
import { type Files, uploaderOf } from "../../files/files.js";
import type { Caller } from "../../turn/turn.js";
import { type SentFile, toUpload } from "./message-content.js";

/** Stores the files of a thread's messages. Their ids are derived, so a repeated run stores none again. */
export class ThreadFiles {
  readonly #engine: Pick<Engine, "filesFor">;
  readonly #caller: Caller;
  #found: ReturnType<Engine["filesFor"]> | undefined;

  constructor(engine: Pick<Engine, "filesFor">, caller: Caller) {
    this.#engine = engine;
    this.#caller = caller;
  }

  /**
   * Gives the ids of a user's files, or throws the reason why one is refused. `others` is how many
   * files their turn has besides.
   */
  async attach(turnId: string, sent: SentFile[], others = 0): Promise<string[]> {
    if (sent.length === 0) return [];
    (await this.#files()).checkCount(sent.length + others);
    const ids: string[] = [];
    for (const [index, file] of sent.entries())
      ids.push((await this.#save(`${turnId} ${index}`, file, "message")).id);
    return ids;
  }

  /** The call has happened, so a file that is refused is only noted. */
  async saveReturned(callId: string, sent: SentFile[]): Promise<Pick<Outcome, "files" | "note">> {
    if (sent.length === 0) return {};
    const files: FilePart[] = [];
    let cause = `A result can have ${FILES_PER_RESULT} files at most.`;
    for (const [index, file] of sent.slice(0, FILES_PER_RESULT).entries()) {
      try {
        files.push(await this.#save(`${callId} ${index}`, file, "result"));
      } catch (error) {
        if (!(error instanceof AgentError) || error.type === "api_error") throw error;
        cause = error.message;
      }
    }
    const missing = sent.length - files.length;
    if (missing === 0) return { files };
    return { files, note: `Left out: ${missing} of the result's files. ${cause}` };
  }

  async #save(place: string, file: SentFile, purpose: FilePurpose): Promise<FilePart> {
    const files = await this.#files();
    return files.save(uploaderOf(this.#caller), sha256(place), toUpload(file, purpose));
  }

  /** Looked up only for a run that has files, since that asks the app for the user's limits. */
  async #files(): Promise<Files> {
    this.#found ??= this.#engine.filesFor(this.#caller);
    return (await this.#found).files;
  }
}
