import type { english } from "./languages/english.js";

/** A text for each of a language's plural categories, chosen by `{count}`. */
export type PluralText = Partial<Record<Intl.LDMLPluralRule, string>> & { other: string };

/** Every text of the element. A word in braces is filled in. */
export type Strings = Record<keyof typeof english, string | PluralText>;

export type Translate = (key: keyof Strings, values?: Record<string, string | number>) => string;
