import { timingSafeEqual } from "node:crypto";
import { sha256 } from "../server/base/hash.js";

/** It takes the same time however much of `given` is right. */
export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)));
}
