import type { Strings } from "../strings.js";

export type Language = { strings: Strings };

/** The languages besides English, by the first part of their tag. Each is fetched when first used. */
export const LANGUAGES = new Map<string, () => Promise<Language>>([
  ["ar", () => import("./arabic.js")],
  ["de", () => import("./german.js")],
  ["es", () => import("./spanish.js")],
  ["fr", () => import("./french.js")],
  ["ja", () => import("./japanese.js")],
  ["ko", () => import("./korean.js")],
  ["pt", () => import("./portuguese.js")],
  ["ru", () => import("./russian.js")],
  ["zh", () => import("./chinese.js")],
]);
