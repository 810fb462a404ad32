import { resolve } from "node:path";
import { isObject } from "../../base/json.js";
import { checkFields, type Rule, text } from "../base/check-fields.js";

export interface KnowledgeFolder {
  folder: string;
  /** Where the pages are published, such as `https://example.com/help` or `/help`. */
  baseUrl?: string;
}

/** A folder of help pages in Markdown or HTML. */
export type KnowledgeOption = string | KnowledgeFolder;

export const KNOWLEDGE_RULE: Rule = [
  "a folder's path, or { folder, baseUrl }",
  (value) =>
    value === null ||
    (typeof value === "string" && value !== "") ||
    (isObject(value) && value.folder !== undefined),
];

const BASE_URL_RULE: Rule = [
  'an address without "?" or "#", such as "https://example.com/help" or "/help"',
  (value) =>
    typeof value === "string" &&
    /^(https?:\/\/[^/]|\/(?!\/))/.test(value) &&
    !/[?#\\]/.test(value) &&
    URL.canParse(value, "http://localhost"),
];

/** The folder as an absolute path, and the base with a slash at its end. Throws if either is malformed. */
export function readKnowledgeOption(option: KnowledgeOption): KnowledgeFolder {
  const given = typeof option === "string" ? { folder: option } : option;
  checkFields(given, { folder: text, baseUrl: BASE_URL_RULE }, "knowledge.");
  return {
    // Without the comment, Next.js would copy the whole project into a build, to be safe.
    folder: resolve(/* turbopackIgnore: true */ given.folder),
    baseUrl: given.baseUrl?.replace(/\/?$/, "/"),
  };
}
