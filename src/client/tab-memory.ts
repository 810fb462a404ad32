import { randomId } from "../base/random-id.js";
import type { AgentClientOptions } from "./options.js";
import { inBrowser } from "./page/page-lifecycle.js";

/** A new tab shows the conversation that another tab used within this time. */
const RECENT_MS = 30 * 60_000;

/** Starts a first visit's secret, which two tabs may both make. One made at a sign-out lacks it. */
const FIRST = "-";

/** Numbers the clients of a page, even those from different bundles. */
const SLOTS = Symbol.for("pagehand.slots");

export interface TabState {
  conversationId?: string;
  /** The server may not have the conversation yet. */
  isNew?: boolean;
  /** The server's tag of the user whom all this belongs to. */
  owner?: string;
  /** The visitor secret that this tab has been sending. */
  secret?: string;
}

type Area = "sessionStorage" | "localStorage";

/** Web Storage where there is any, and otherwise memory. The `1` in the keys is their format. */
export class TabMemory {
  /** Shared by every client of this server on the origin. */
  readonly serverKey: string;
  readonly #options: AgentClientOptions;
  readonly #fallback = new Map<string, unknown>();
  #slot: string | undefined;

  constructor(options: AgentClientOptions, baseUrl: string) {
    this.#options = options;
    this.serverKey = `pagehand:1:${baseUrl}`;
  }

  get #clientKey(): string {
    if (!this.#slot) {
      const taken = this.#slots();
      let index = 0;
      while (taken.has(`${this.serverKey}:${index}`)) index++;
      this.#slot = `${this.serverKey}:${this.#options.storageKey ?? index}`;
      taken.add(this.#slot);
    }
    return this.#slot;
  }

  /** Lets the next client of this page take over what this one stored. */
  release(): void {
    if (this.#slot) this.#slots().delete(this.#slot);
  }

  /** A tab whose secret lost a race stays with its own. */
  get visitorSecret(): string {
    if (this.#options.visitorSecret) return this.#options.visitorSecret;
    const key = `${this.serverKey}:visitor`;
    const { secret: used } = this.tab;
    const stored =
      this.#read<string>("localStorage", key) ?? this.#read<string>("sessionStorage", key);
    if (used?.[0] === FIRST && stored?.[0] === FIRST) return used;
    const secret = stored ?? this.newVisitor(FIRST);
    this.update({ secret });
    return secret;
  }

  get tab(): TabState {
    const own = this.#read<TabState>("sessionStorage", this.#clientKey);
    if (own) return own;
    const recent = this.#read<[number, TabState]>("localStorage", this.#clientKey);
    const adopted = recent && Date.now() - recent[0] < RECENT_MS ? recent[1] : {};
    this.#write("sessionStorage", this.#clientKey, adopted);
    return adopted;
  }

  update(change: TabState): void {
    const state = { ...this.tab, ...change };
    this.#write("sessionStorage", this.#clientKey, state);
    this.#write("localStorage", this.#clientKey, [Date.now(), state.isNew ? {} : state]);
  }

  readOutbox<Entry>(): Entry[] {
    return this.#read<Entry[]>("sessionStorage", `${this.#clientKey}:outbox`) ?? [];
  }

  /** If they don't fit, the entries go without their results, which the journal has too. */
  writeOutbox(entries: object[]): void {
    const write = (value: unknown): boolean =>
      this.#write("sessionStorage", `${this.#clientKey}:outbox`, value);
    if (!write(entries[0] && entries)) write(entries.map((entry) => ({ ...entry, results: {} })));
  }

  /** By recent turn: the highest `version` of its outbox entry in any tab. */
  get versions(): Record<string, number> {
    return this.#read<Record<string, number>>("localStorage", `${this.serverKey}:versions`) ?? {};
  }

  set versions(versions: Record<string, number>) {
    const recent = Object.fromEntries(Object.entries(versions).slice(-30));
    this.#write("localStorage", `${this.serverKey}:versions`, recent);
  }

  /** The keys of the catalogs that the server probably has. A wrong guess costs one request. */
  get catalogKeys(): string[] {
    return this.#read<string[]>("localStorage", `${this.serverKey}:catalogs`) ?? [];
  }

  set catalogKeys(keys: string[]) {
    this.#write("localStorage", `${this.serverKey}:catalogs`, keys.slice(-30));
  }

  /** Returns false if another tab has already moved on to the next user. */
  forgetUser(): boolean {
    const recent = this.#read<[number, TabState]>("localStorage", this.#clientKey)?.[1].owner;
    const first = !recent || recent === this.tab.owner;
    this.#write("sessionStorage", this.#clientKey, {});
    this.writeOutbox([]);
    this.catalogKeys = [];
    if (first) this.#write("localStorage", this.#clientKey, undefined);
    return first;
  }

  newVisitor(prefix = ""): string {
    const [key, secret] = [`${this.serverKey}:visitor`, prefix + randomId() + randomId()];
    if (!this.#write("localStorage", key, secret)) this.#write("sessionStorage", key, secret);
    return secret;
  }

  #slots(): Set<string> {
    const page: { [SLOTS]?: Set<string> } = inBrowser() ? (document as object) : {};
    page[SLOTS] ??= new Set();
    return page[SLOTS];
  }

  #read<Value>(area: Area, key: string): Value | undefined {
    if (this.#fallback.has(area + key)) return this.#fallback.get(area + key) as Value;
    try {
      return JSON.parse(window[area].getItem(key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  #write(area: Area, key: string, value: unknown): boolean {
    this.#fallback.set(area + key, value);
    try {
      // Removed first, so that a full store isn't left with the older value.
      if (value === undefined || area === "sessionStorage") window[area].removeItem(key);
      if (value !== undefined) window[area].setItem(key, JSON.stringify(value));
      return this.#fallback.delete(area + key);
    } catch {
      return false;
    }
  }
}
