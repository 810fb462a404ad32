import type { english } from "./languages/english.js";

/** Every text of the element. A word in braces is filled in. */
export type Strings = Record<keyof typeof english, string>;

export type Translate = (key: keyof Strings, values?: Record<string, string | number>) => string;
