import { AgentError } from "../../../protocol/errors.js";
import { FILES_PER_RESULT, type FilePart, type FilePurpose } from "../../../protocol/files.js";
import type { Outcome } from "../../../protocol/outcome.js";
import { sha256 } from "../../base/hash.js";
import { type Files, type Uploader, uploaderOf } from "../../files/files.js";
import type { Caller } from "../../turn/turn.js";
import { type SentFile, toUpload } from "./message-content.js";

/** Stores the files of a thread's messages. Their ids are derived, so a repeated run stores none again. */
export class ThreadFiles {
  readonly #files: Files;
  readonly #uploader: Uploader;

  constructor(files: Files, caller: Caller) {
    this.#files = files;
    this.#uploader = uploaderOf(caller);
  }

  /** Gives the ids of a user's files, or throws the reason why one is refused. */
  async attach(turnId: string, sent: SentFile[]): Promise<string[]> {
    this.#files.checkCount(sent.length);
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
    return this.#files.save(this.#uploader, sha256(place), toUpload(file, purpose));
  }
}
