import { LRUCache } from "lru-cache";
import { AgentError } from "../../protocol/errors.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import type { HelpFolder } from "./help-folder.js";
import type { HelpPages } from "./help-pages.js";
import { type KnowledgeOption, readKnowledgeOption } from "./options.js";

const MOST_FOLDERS = 500;

const REASONS: Record<string, string> = {
  ENOENT: "There is no such folder.",
  ENOTDIR: "It is a file, and knowledge takes a folder.",
};

/** Gives one user's help pages. Its rejection is fit for that user, and has the owner's reason as its cause. */
export type OpenHelp = () => Promise<HelpPages>;

/** Keeps one index for each folder. Past its bounds it drops the one that has gone unused longest. */
export class HelpLibrary {
  readonly #logger: Logger;
  readonly #logError: Logger["error"];
  readonly #closed = new AbortController();
  readonly #folders = new LRUCache<string, HelpFolder>({ max: MOST_FOLDERS });

  constructor(logger: Logger) {
    this.#logger = logger;
    this.#logError = withoutRepeats(logger).error;
  }

  /** Throws for a malformed option. Nothing is read until the result is called. */
  resolve(option: KnowledgeOption): OpenHelp {
    const { folder, baseUrl } = readKnowledgeOption(option);
    return () => this.#open(folder, baseUrl).catch((error) => this.#fail(folder, error));
  }

  /** Ends any indexing. */
  close(): void {
    this.#closed.abort();
  }

  async #open(path: string, baseUrl: string | undefined): Promise<HelpPages> {
    // A server without help pages never loads their parsers.
    const { HelpFolder } = await import("./help-folder.js");
    const { MOST_CHARACTERS } = await import("./help-index.js");
    const folder =
      this.#folders.get(path) ?? new HelpFolder(path, this.#logger, this.#closed.signal);
    this.#folders.set(path, folder);
    const pages = await folder.open(baseUrl);
    // The largest folder that is allowed leaves room for as much again.
    let characters = [...this.#folders.values()].reduce((sum, each) => sum + each.characters, 0);
    while (characters > 2 * MOST_CHARACTERS) characters -= this.#folders.pop()?.characters ?? 0;
    return pages;
  }

  #fail(folder: string, error: NodeJS.ErrnoException): never {
    const reason = REASONS[error.code ?? ""] ?? error.message;
    const cause = new Error(`Can't read the help pages in ${folder}: ${reason}`);
    if (!this.#closed.signal.aborted) this.#logError({}, cause.message);
    const message = "The assistant's help pages can't be read. The server's log has the reason.";
    const failure = new AgentError({ type: "api_error", code: "not_configured", message });
    throw Object.assign(failure, { cause });
  }
}
