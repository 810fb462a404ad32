import type { ReactiveController, ReactiveElement } from "lit";
import type { Strings, Translate } from "../strings.js";
import { launcherEnglish } from "./launcher-english.js";

/** The languages besides English, by the first part of their tag. Each is fetched when first used. */
const LANGUAGES = new Map<string, () => Promise<{ strings: Partial<Strings> }>>([
  ["zh", () => import("./chinese.js")],
]);

let english = launcherEnglish as Strings;

/** The rest of English comes with the panel, which is the first to need it. */
export function completeEnglish(strings: Strings): void {
  english = strings;
}

/** Gives the element's texts in the language of the element or the page. */
export class Translator implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #pageWatcher: MutationObserver;
  readonly #fetched = new Map<string, Partial<Strings> | "loading" | "failed">();
  #last:
    | { strings: Partial<Strings>; overrides: Partial<Strings> | undefined; t: Translate }
    | undefined;

  constructor(host: ReactiveElement) {
    this.#host = host;
    this.#pageWatcher = new MutationObserver(() => host.requestUpdate());
    host.addController(this);
  }

  hostConnected(): void {
    this.#pageWatcher.observe(document.documentElement, { attributeFilter: ["lang"] });
  }

  hostDisconnected(): void {
    this.#pageWatcher.disconnect();
  }

  get language(): string {
    return this.#host.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang;
  }

  /**
   * The same function for as long as the texts are the same. Undefined while the language is being
   * fetched, so that English doesn't flash by.
   */
  translate(overrides: Partial<Strings> | undefined): Translate | undefined {
    const strings = this.#strings();
    if (!strings) return undefined;
    if (this.#last?.strings !== strings || this.#last.overrides !== overrides) {
      const t: Translate = (key, values) =>
        fillIn(overrides?.[key] ?? strings[key] ?? english[key], values);
      this.#last = { strings, overrides, t };
    }
    return this.#last.t;
  }

  #strings(): Partial<Strings> | undefined {
    const [code = ""] = this.language.toLowerCase().split(/[-_]/);
    const load = LANGUAGES.get(code);
    if (!load) return english;
    if (!this.#fetched.has(code)) this.#fetch(code, load);
    const strings = this.#fetched.get(code);
    if (strings === "failed") return english;
    return strings === "loading" ? undefined : strings;
  }

  async #fetch(code: string, load: () => Promise<{ strings: Partial<Strings> }>): Promise<void> {
    this.#fetched.set(code, "loading");
    const language = await load().catch(console.error);
    this.#fetched.set(code, language?.strings ?? "failed");
    this.#host.requestUpdate();
  }
}

function fillIn(text: string, values: Parameters<Translate>[1]): string {
  return text.replace(/{(\w+)}/g, (whole, name) => String(values?.[name] ?? whole));
}
