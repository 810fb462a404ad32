import { shorten } from "../base/text.js";

const ERROR_CHARACTERS = 1_000;

/**
 * What a handler means by returning `fetch`'s response: its body, or its failure. It throws for a
 * status that isn't 2xx, and leaves the response itself unread.
 */
export async function readResponse(response: Response): Promise<unknown> {
  const { status, statusText, headers, type } = response;
  if (type === "opaque" || type === "opaqueredirect")
    return "The request was sent, but the browser hides its answer, so it may have failed.";

  const mediaType = headers.get("content-type") ?? "";
  const isText = mediaType === "" || /^text\/|json|xml/.test(mediaType);
  const text = isText && !response.bodyUsed ? await response.clone().text() : "";
  if (!response.ok) {
    const reason = `The request failed with status ${status} ${statusText}`.trim();
    throw new Error(text ? `${reason}: ${shorten(text, ERROR_CHARACTERS)}` : `${reason}.`);
  }
  if (!text) return { status, ...(mediaType && { mediaType }) };
  try {
    return mediaType.includes("json") ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
