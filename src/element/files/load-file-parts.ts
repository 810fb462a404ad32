import { fetchCode } from "../fetch-code.js";

let loading: Promise<typeof import("./file-parts.js")> | undefined;

/** Defines the tags that show files. */
export function loadFileParts(): NonNullable<typeof loading> {
  loading ??= fetchCode(() => import("./file-parts.js"));
  return loading;
}
