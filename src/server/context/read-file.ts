import { isObject, type Json } from "../../base/json.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import type { DescribedFile } from "../files/file-store.js";
import type { Files, OwnedConversation } from "../files/files.js";
import { isVisual, READ_FILE } from "./file-views.js";
import { badOffset, isOffset, pageBytes } from "./paging.js";

/**
 * Answers a call of `READ_FILE`. Text comes a page of about `bytes` at a time. For an image or a PDF
 * the result is its description, and the next request shows the file with it.
 */
export async function readFile(
  args: Json,
  bytes: number,
  conversation: OwnedConversation,
  files: Files,
): Promise<Outcome> {
  const { id, offset = 0 } = isObject(args) ? args : {};
  const file = await files.findInConversation(conversation, id);
  if (!file)
    return failed("file_not_found", `${READ_FILE} needs the "id" of a file in this conversation.`);
  if (isVisual(file)) return { status: "success", result: JSON.parse(JSON.stringify(file)) };
  if (!file.facts.text)
    return failed(
      "file_type_unsupported",
      "Only images, PDFs and attached text can be read this way.",
    );
  if (!isOffset(offset, file.size)) return badOffset(file.size);
  return readPage(file, offset, pageBytes(bytes), conversation, files);
}

async function readPage(
  file: DescribedFile,
  offset: number,
  length: number,
  { owner }: OwnedConversation,
  files: Files,
): Promise<Outcome> {
  const page = await files.read(owner, file, offset, offset + length + 1);
  if (page.length <= length) return { status: "success", result: page.toString() };
  // In UTF-8, the bytes that continue a character begin with the bits 10.
  const cut = page.findLastIndex((byte) => byte >> 6 !== 0b10);
  const end = offset + cut;
  const note = `This is bytes ${offset} to ${end} of ${file.size}. For more, call again with "offset": ${end}.`;
  return { status: "success", result: page.toString("utf8", 0, cut), note };
}
