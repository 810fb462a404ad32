import { fetchOnUse } from "../fetch-code.js";

/** Defines the tags that show files. */
export const loadFileParts: () => Promise<typeof import("./file-parts.js")> = fetchOnUse(
  () => import("./file-parts.js"),
);
