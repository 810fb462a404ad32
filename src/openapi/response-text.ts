import { isObject } from "../base/json.js";
import { shorten } from "../base/text.js";
import { isJsonType, isTextType } from "./document.js";
import { parseExactly } from "./large-integers.js";

const REASON_CHARACTERS = 1_000;

export function isText(mediaType: string): boolean {
  return mediaType === "" || isJsonType(mediaType) || isTextType(mediaType);
}

/** The text in the encoding that its media type states, and parsed if that says JSON. */
export function readText(bytes: ArrayBuffer, mediaType: string): unknown {
  const text = decoderFor(mediaType).decode(bytes);
  try {
    return isJsonType(mediaType) ? parseExactly(text) : text;
  } catch {
    // The status says how the call went, whatever its body is.
    return text;
  }
}

/** For a status that isn't 2xx. The user reads this on the call's card, as well as the model. */
export async function describeFailure(response: Response): Promise<string> {
  const failure = `The request failed with status ${response.status} ${response.statusText}`.trim();
  const mediaType = response.headers.get("content-type") ?? "";
  const bytes = await response.arrayBuffer().catch(() => undefined);
  const reason = bytes && isText(mediaType) ? reasonIn(bytes, mediaType).trim() : "";
  return reason ? `${failure}: ${shorten(reason, REASON_CHARACTERS)}` : `${failure}.`;
}

/** Of an error page, its title. Of JSON that holds only a message, that message. */
function reasonIn(bytes: ArrayBuffer, mediaType: string): string {
  const body = readText(bytes, mediaType);
  if (typeof body === "string") {
    const title = mediaType.startsWith("text/html") && /<title>([^<]+)/i.exec(body)?.[1];
    return title || body;
  }
  const message = isObject(body) && Object.keys(body).length === 1 && messageIn(body);
  return typeof message === "string" ? message : JSON.stringify(body);
}

function messageIn({ detail, message, error }: Record<string, unknown>): unknown {
  return detail ?? message ?? error;
}

function decoderFor(mediaType: string): TextDecoder {
  try {
    return new TextDecoder(/;\s*charset="?([\w-]+)/i.exec(mediaType)?.[1]);
  } catch {
    // A name such as "utf8mb4" is no encoding of the web's.
    return new TextDecoder();
  }
}
