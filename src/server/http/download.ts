import contentDisposition from "content-disposition";
import { FILE_HEADER, type FilePart } from "../../protocol/files.js";

/** Whatever a file holds, no browser runs it or shows it as a page of the server's origin. */
export function downloadHeaders({ name, mediaType, size }: FilePart): Record<string, string> {
  // Left to itself, the library sends Latin-1 letters raw, which clients read in different ways.
  const fallback = name.replace(/[^\x20-\x7e]/gu, "_");
  return {
    "content-type": "application/octet-stream",
    "content-length": String(size),
    "content-disposition": contentDisposition(name, { fallback }),
    "content-security-policy": "sandbox; default-src 'none'",
    [FILE_HEADER]: new URLSearchParams({ name, type: mediaType }).toString(),
  };
}
