import { URL_PARTS } from "../bridge.js";
import type { Native } from "./connect.js";

type Pair = [name: string, value: string];

/** Where search parameters are kept: in a list of their own, or in their URL. */
interface Pairs {
  read(): Pair[];
  write(pairs: Pair[]): void;
}

/** `URL` and `URLSearchParams`. The worker's own do all the parsing and escaping. */
export function createUrl(native: Native): object {
  const linked = new WeakMap<object, Pairs>();

  class URLSearchParams {
    #own: Pair[];

    constructor(init: unknown = "") {
      if (typeof init !== "object" || init === null) {
        this.#own = native("parseQuery", String(init ?? ""));
        return;
      }
      const entries =
        Symbol.iterator in init ? [...(init as Iterable<Pair>)] : Object.entries(init);
      this.#own = entries.map(([name, value]) => [String(name), String(value)]);
    }

    get #pairs(): Pair[] {
      return linked.get(this)?.read() ?? this.#own;
    }

    set #pairs(pairs: Pair[]) {
      this.#own = pairs;
      linked.get(this)?.write(pairs);
    }

    get size(): number {
      return this.#pairs.length;
    }

    get(name: unknown): string | null {
      return this.getAll(name)[0] ?? null;
    }

    getAll(name: unknown): string[] {
      return this.#pairs.filter(matching(name)).map(([, value]) => value);
    }

    has(name: unknown, value?: unknown): boolean {
      return this.#pairs.some(matching(name, value));
    }

    append(name: unknown, value: unknown): void {
      const pairs = this.#pairs;
      pairs.push([String(name), String(value)]);
      this.#pairs = pairs;
    }

    set(name: unknown, value: unknown): void {
      const first = this.#pairs.findIndex(matching(name));
      const others = this.#pairs.filter((pair) => !matching(name)(pair));
      others.splice(first < 0 ? others.length : first, 0, [String(name), String(value)]);
      this.#pairs = others;
    }

    delete(name: unknown, value?: unknown): void {
      this.#pairs = this.#pairs.filter((pair) => !matching(name, value)(pair));
    }

    sort(): void {
      this.#pairs = this.#pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b));
    }

    forEach(callback: (value: string, name: string, params: this) => void): void {
      for (const [name, value] of this) callback(value, name, this);
    }

    keys(): Iterable<string> {
      return this.#pairs.map(([name]) => name).values();
    }

    values(): Iterable<string> {
      return this.#pairs.map(([, value]) => value).values();
    }

    entries(): IterableIterator<Pair> {
      return this.#pairs.map((pair): Pair => [...pair]).values();
    }

    [Symbol.iterator](): IterableIterator<Pair> {
      return this.entries();
    }

    toString(): string {
      return native("formatQuery", this.#pairs);
    }
  }

  class URL {
    readonly searchParams = new URLSearchParams();
    #parts: Record<string, string>;

    static {
      for (const part of URL_PARTS) {
        Object.defineProperty(URL.prototype, part, {
          get(this: URL): unknown {
            return this.#parts[part];
          },
          set(this: URL, value: unknown): void {
            this.#set(part, String(value));
          },
        });
      }
    }

    static parse(url: unknown, base?: unknown): URL | null {
      try {
        return new URL(url, base);
      } catch {
        return null;
      }
    }

    static canParse(url: unknown, base?: unknown): boolean {
      return URL.parse(url, base) !== null;
    }

    constructor(url: unknown, base?: unknown) {
      this.#parts = native("url", String(url), base === undefined ? base : String(base));
      linked.set(this.searchParams, {
        read: () => native("parseQuery", this.#parts.search),
        write: (pairs) => this.#set("search", native("formatQuery", pairs)),
      });
    }

    #set(part: string, value: string): void {
      this.#parts = native("url", this.#parts.href, undefined, part, value);
    }

    toString(): string {
      return String(this.#parts.href);
    }

    toJSON(): string {
      return this.toString();
    }
  }

  return { URL, URLSearchParams };
}

function matching(name: unknown, value?: unknown): (pair: Pair) => boolean {
  return (pair) => pair[0] === String(name) && (value === undefined || pair[1] === String(value));
}
