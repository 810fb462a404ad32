import type { ReactiveController, ReactiveElement } from "lit";
import { fetchCode } from "../fetch-code.js";
import type { PluralText, Strings, Translate } from "../strings.js";
import { LANGUAGES, type Language } from "./languages.js";
import { panelEnglish } from "./panel-english.js";

const english = { ...panelEnglish } as Strings;

/** The rest of English comes with the parts of the chat that show it. */
export function addEnglish(strings: Partial<Strings>): void {
  Object.assign(english, strings);
}

interface Texts {
  /** The first part of the language's tag. */
  code: string;
  strings: Strings;
  overrides: Partial<Strings> | undefined;
}

/** Gives the element's texts in the language of the element or the page. */
export class Translator implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #pageWatcher: MutationObserver;
  /** A language is undefined during its first download, and English for as long as that fails. */
  readonly #fetched = new Map<string, Strings | undefined>();
  #last: { texts: Texts; t: Translate } | undefined;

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

  /** Arabic is laid out from the right even on a page that isn't, unless the element has a `dir`. */
  get direction(): "rtl" | undefined {
    return this.#code === "ar" && !this.#host.dir ? "rtl" : undefined;
  }

  /**
   * The same function for as long as the texts are the same. Undefined while the language is being
   * fetched, so that English doesn't flash by.
   */
  translate(overrides: Partial<Strings> | undefined): Translate | undefined {
    const code = this.#code;
    const strings = this.#strings(code);
    if (!strings) return undefined;
    const last = this.#last?.texts;
    if (last?.code !== code || last.strings !== strings || last.overrides !== overrides) {
      const texts = { code, strings, overrides };
      this.#last = { texts, t: (key, values) => translate(texts, key, values) };
    }
    return this.#last?.t;
  }

  /** `en` if the page's `lang` is missing or malformed. */
  get #code(): string {
    return /^[a-z]{2,3}(?![a-z])/.exec(this.language.toLowerCase())?.[0] ?? "en";
  }

  #strings(code: string): Strings | undefined {
    const load = LANGUAGES.get(code);
    if (!load) return english;
    if (!this.#fetched.has(code)) this.#fetch(code, load);
    return this.#fetched.get(code);
  }

  async #fetch(code: string, load: () => Promise<Language>): Promise<void> {
    const use = (strings: Strings): void => {
      this.#fetched.set(code, strings);
      this.#host.requestUpdate();
    };
    this.#fetched.set(code, undefined);
    const language = await fetchCode(load, () => use(english));
    use(language.strings);
  }
}

function translate(
  { code, strings, overrides }: Texts,
  key: keyof Strings,
  values: Parameters<Translate>[1] = {},
): string {
  const given = overrides?.[key] ?? strings[key];
  const language = given === english[key] ? "en" : code;
  const text = typeof given === "string" ? given : pluralForm(given, language, values.count);
  return text.replace(/{(\w+)}/g, (whole, name) => String(values[name] ?? whole));
}

function pluralForm(forms: PluralText, language: string, count: unknown): string {
  return forms[new Intl.PluralRules(language).select(Number(count))] ?? forms.other;
}
