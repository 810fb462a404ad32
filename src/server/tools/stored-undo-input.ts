// A server tool's undo input, as it is kept with its call. V8's format keeps dates and big integers,
// which validated params may have, and later versions of Node can read it.
import { deserialize, serialize } from "node:v8";
import type { UndoInput } from "../../functions/undo-input.js";

/** It is rewritten with its turn at every step, so a larger one isn't kept. */
const MOST_BYTES = 2 ** 20;

export function writeUndoInput(input: UndoInput): string | undefined {
  const bytes = serialize(input);
  return bytes.length <= MOST_BYTES ? bytes.toString("base64") : undefined;
}

export function readUndoInput(stored: string): UndoInput {
  return deserialize(Buffer.from(stored, "base64"));
}
