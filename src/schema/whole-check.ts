import type { Json } from "../base/json.js";

/**
 * A converted schema is only the model's copy of its original. Under this key it carries the check
 * against that original. The key is global, since an app's bundle and a script tag each have this file.
 */
export const WHOLE_CHECK = Symbol.for("pagehand.wholeCheck");

/** Returns what is wrong with the arguments. */
export type WholeCheck = (args: Json) => string[];
