import type { Meter } from "../quotas/throttle.js";

/** Down to a call: the message, its turn, the steps, one step, and its calls. */
const DIVIDED_LEVELS = 5;

/** About how much is written and encoded in one go. */
const CHUNK_CHARACTERS = 256 * 1024;

/**
 * The UTF-8 of a value's JSON, for a message that may hold a whole turn. That can be tens of
 * megabytes, so it is written a few calls at a time, and other requests are served meanwhile.
 * `before` and `after` are texts to put around it.
 */
export async function encodeJson(
  value: object,
  meter: Meter,
  { before = "", after = "" } = {},
): Promise<Buffer> {
  const pieces = piecesOf(value, DIVIDED_LEVELS);

  function nextChunk(): Buffer {
    let text = "";
    while (text.length < CHUNK_CHARACTERS) {
      const piece = pieces.next();
      if (piece.done) break;
      text += piece.value;
    }
    return Buffer.from(text);
  }

  const chunks: Buffer[] = [Buffer.from(before)];
  for (;;) {
    const chunk = await meter.run(nextChunk);
    if (chunk.length === 0) return Buffer.concat([...chunks, Buffer.from(after)]);
    chunks.push(chunk);
  }
}

/** `value` is plain data. As in `JSON.stringify`, an undefined field is left out. */
function* piecesOf(value: unknown, levels: number): Generator<string, void> {
  if (levels === 0 || typeof value !== "object" || value === null) {
    yield JSON.stringify(value ?? null);
  } else if (Array.isArray(value)) {
    yield "[";
    for (const [index, item] of value.entries()) {
      if (index > 0) yield ",";
      yield* piecesOf(item, levels - 1);
    }
    yield "]";
  } else {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    yield "{";
    for (const [index, [key, field]] of fields.entries()) {
      yield `${index > 0 ? "," : ""}${JSON.stringify(key)}:`;
      yield* piecesOf(field, levels - 1);
    }
    yield "}";
  }
}
