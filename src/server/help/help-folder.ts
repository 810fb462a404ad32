import { LRUCache } from "lru-cache";
import { sha256 } from "../base/hash.js";
import type { Logger } from "../base/logger.js";
import { pacer } from "../base/pacer.js";
import { buildHelpIndex, type HelpIndex } from "./help-index.js";
import { HelpPages } from "./help-pages.js";
import { listFiles } from "./list-files.js";

/** While a folder is in use, it is looked at again this often. */
const FRESH_MS = 60_000;

/** Tenants may share a folder, and each publish it on a domain of their own. */
const MOST_BASE_URLS = 20;

interface Version {
  stamp: string;
  index: HelpIndex;
  byBaseUrl: LRUCache<string, Promise<HelpPages>>;
}

/** One folder's index, which follows the files as they change. */
export class HelpFolder {
  readonly #path: string;
  readonly #logger: Logger;
  readonly #closed: AbortSignal;
  #version: Version | undefined;
  #reading: Promise<Version> | undefined;
  #checkedAt = 0;

  constructor(path: string, logger: Logger, closed: AbortSignal) {
    this.#path = path;
    this.#logger = logger;
    this.#closed = closed;
  }

  get characters(): number {
    return this.#version?.index.characters ?? 0;
  }

  /** Only the first reading is waited for. During a later one, the pages are as they were. */
  async open(baseUrl: string | undefined): Promise<HelpPages> {
    const { index, byBaseUrl } = this.#version ?? (await this.#read());
    if (Date.now() - this.#checkedAt > FRESH_MS) {
      this.#read().catch(() => {
        // The next use reads it again, and reports the reason.
        this.#version = undefined;
      });
    }
    const pages = byBaseUrl.get(baseUrl ?? "") ?? HelpPages.create(index, baseUrl, pacer());
    byBaseUrl.set(baseUrl ?? "", pages);
    return pages;
  }

  #read(): Promise<Version> {
    this.#reading ??= this.#readIfChanged().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #readIfChanged(): Promise<Version> {
    const listing = await listFiles(this.#path);
    const stamp = sha256(
      JSON.stringify([listing.files.map((file) => file.stamp), listing.problems]),
    );
    if (this.#version?.stamp !== stamp) {
      const index = await buildHelpIndex(listing, pacer(this.#closed));
      this.#report(index);
      this.#version = { stamp, index, byBaseUrl: new LRUCache({ max: MOST_BASE_URLS }) };
    }
    this.#checkedAt = Date.now();
    return this.#version;
  }

  #report({ pages, problems }: HelpIndex): void {
    const folder = this.#path;
    for (const problem of problems)
      this.#logger.warn({ folder, ...problem }, "a file among the help pages is left out");
    if (pages.length > 0) this.#logger.info({ folder, pages: pages.length }, "help pages indexed");
    else this.#logger.warn({ folder }, "the knowledge folder has no Markdown or HTML pages");
  }
}
