import { refuseIf } from "./strict-server.js";

export const IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
export const PDF = "application/pdf";

const SIGNATURES = {
  "image/png": "\x89PNG",
  "image/jpeg": "\xff\xd8\xff",
  "image/gif": "GIF8",
  "image/webp": "RIFF",
  [PDF]: "%PDF-",
};

/** Refuses a file that isn't base64 of one of the `allowed` types. Gives it in one form for all the protocols. */
export function readFile(mediaType, data, allowed) {
  refuseIf(!allowed.includes(mediaType), `Unsupported MIME type: ${mediaType}`);
  const bytes = Buffer.from(data, "base64");
  refuseIf(bytes.toString("base64") !== data, "Invalid base64 data");
  refuseIf(
    !bytes.toString("latin1", 0, 8).startsWith(SIGNATURES[mediaType]),
    "The data does not match the provided media type",
  );
  return { mediaType, bytes };
}

export function readDataUrl(url, allowed) {
  const [prefix, mediaType] = /^data:([\w/]+);base64,/.exec(url) ?? [];
  refuseIf(!prefix, "Expected a base64-encoded data URL");
  return readFile(mediaType, url.slice(prefix.length), allowed);
}

/** A document as both of OpenAI's protocols take it. */
export function readNamedPdf({ filename, file_data }) {
  refuseIf(!filename, "Missing required parameter: 'filename'");
  return readDataUrl(file_data, [PDF]);
}
