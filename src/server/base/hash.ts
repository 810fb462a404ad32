import { createHash } from "node:crypto";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Tells whether the page's context is still the one that the model was told. */
export function contextHash(context: object): string {
  return sha256(JSON.stringify(context)).slice(0, 16);
}
