import { ADDRESSES } from "./addresses.js";
import { FILES } from "./files.js";
import type { Properties } from "./inputs.js";
import { NUMBERS } from "./numbers.js";
import { SCHEMAS } from "./schemas.js";
import { SCRIPTS } from "./scripts.js";
import { STREAMS } from "./streams.js";
import { TEXTS } from "./texts.js";

/** What holds for any input of the parsers and writers that are our own. */
export const PROPERTIES: Properties = {
  ...STREAMS,
  ...TEXTS,
  ...NUMBERS,
  ...ADDRESSES,
  ...SCRIPTS,
  ...SCHEMAS,
  ...FILES,
};
