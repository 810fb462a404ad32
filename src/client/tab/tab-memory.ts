import { randomId } from "../../base/random-id.js";
import type { AgentClientOptions } from "../options.js";
import { inBrowser } from "./page-lifecycle.js";
import { type Area, TabStorage } from "./tab-storage.js";

/** A new tab shows the conversation that another tab used within this time. */
const RECENT_MS = 30 * 60_000;

const KEPT_CATALOG_KEYS = 30;

/**
 * Marks the secret of a first visit. Two fresh tabs may each make one at the same moment, and then
 * each keeps its own. A secret that is made at a sign-out has no mark, and replaces them all.
 */
const FIRST_VISIT = "-";

/** Where a page notes its clients' keys, even those of clients from different bundles. */
const TAKEN_KEYS = Symbol.for("pagehand.slots");

export interface TabState {
  conversationId?: string;
  /** The server may not have the conversation yet. */
  isNew?: boolean;
  /** The server's tag of the user whom all this belongs to. */
  owner?: string;
  /** The visitor secret that this tab has been sending. */
  secret?: string;
}

/** One stored value. */
export interface Cell<Value> {
  get(): Value | undefined;
  /** `undefined` removes it. Returns whether the next page will find it. */
  set(value: Value | undefined): boolean;
}

/** What a client keeps between pages: who its user is, and which conversation is open. */
export class TabMemory {
  /** Shared by every client of this server on the origin. The `1` in it is the stored format. */
  readonly serverKey: string;
  readonly #options: AgentClientOptions;
  readonly #storage = new TabStorage();
  #takenKey: string | undefined;

  constructor(options: AgentClientOptions) {
    this.#options = options;
    this.serverKey = `pagehand:1:${options.baseUrl}`;
  }

  /** A value of this client in this tab. */
  tabCell<Value>(name: string): Cell<Value> {
    return this.#cell("sessionStorage", () => `${this.#clientKey}:${name}`);
  }

  /** A value that all tabs and clients of this server share. */
  sharedCell<Value>(name: string): Cell<Value> {
    return this.#cell("localStorage", () => `${this.serverKey}:${name}`);
  }

  /** Reads without keeping the page's next client from taking this one's place. */
  peek<Value>(read: () => Value): Value {
    const wasTaken = this.#takenKey !== undefined;
    const value = read();
    if (!wasTaken) this.release();
    return value;
  }

  /** Lets the next client of this page take over what this one stored. */
  release(): void {
    if (this.#takenKey) takenKeys().delete(this.#takenKey);
    this.#takenKey = undefined;
  }

  get tab(): TabState {
    const own = this.#storage.read<TabState>("sessionStorage", this.#clientKey);
    if (own) return own;
    const [usedAt = 0, lastUsed = {}] = this.#lastUsed.get() ?? [];
    const adopted = Date.now() - usedAt < RECENT_MS ? lastUsed : {};
    this.#storage.write("sessionStorage", this.#clientKey, adopted);
    return adopted;
  }

  update(change: TabState): void {
    const state = { ...this.tab, ...change };
    this.#storage.write("sessionStorage", this.#clientKey, state);
    this.#lastUsed.set([Date.now(), state.isNew ? {} : state]);
  }

  get visitorSecret(): string {
    if (this.#options.visitorSecret) return this.#options.visitorSecret;
    const key = `${this.serverKey}:visitor`;
    const { secret: used } = this.tab;
    const stored =
      this.#storage.read<string>("localStorage", key) ??
      this.#storage.read<string>("sessionStorage", key);
    if (used?.startsWith(FIRST_VISIT) && stored?.startsWith(FIRST_VISIT)) return used;
    const secret = stored ?? this.newVisitor(FIRST_VISIT);
    this.update({ secret });
    return secret;
  }

  newVisitor(mark = ""): string {
    const key = `${this.serverKey}:visitor`;
    const secret = mark + randomId() + randomId();
    const isShared = this.#storage.write("localStorage", key, secret);
    if (!isShared) this.#storage.write("sessionStorage", key, secret);
    return secret;
  }

  /** The keys of the catalogs that the server probably has. A wrong guess costs one request. */
  get catalogKeys(): string[] {
    return this.sharedCell<string[]>("catalogs").get() ?? [];
  }

  set catalogKeys(keys: string[]) {
    this.sharedCell<string[]>("catalogs").set(keys.slice(-KEPT_CATALOG_KEYS));
  }

  /** Returns false if another tab has already moved on to the next user. */
  forgetUser(): boolean {
    const lastOwner = this.#lastUsed.get()?.[1].owner;
    const isFirstToForget = !lastOwner || lastOwner === this.tab.owner;
    this.#storage.write("sessionStorage", this.#clientKey, {});
    this.catalogKeys = [];
    if (isFirstToForget) this.#lastUsed.set(undefined);
    return isFirstToForget;
  }

  /** The state of the tab that was used last, and when that was. */
  get #lastUsed(): Cell<[number, TabState]> {
    return this.#cell("localStorage", () => this.#clientKey);
  }

  /** Without a `storageKey`, a page's clients are numbered in the order of their first use. */
  get #clientKey(): string {
    if (!this.#takenKey) {
      const taken = takenKeys();
      let index = 0;
      while (taken.has(`${this.serverKey}:${index}`)) index++;
      this.#takenKey = `${this.serverKey}:${this.#options.storageKey ?? index}`;
      taken.add(this.#takenKey);
    }
    return this.#takenKey;
  }

  #cell<Value>(area: Area, key: () => string): Cell<Value> {
    return {
      get: () => this.#storage.read(area, key()),
      set: (value) => this.#storage.write(area, key(), value),
    };
  }
}

function takenKeys(): Set<string> {
  const page: { [TAKEN_KEYS]?: Set<string> } = inBrowser() ? (document as object) : {};
  page[TAKEN_KEYS] ??= new Set();
  return page[TAKEN_KEYS];
}
