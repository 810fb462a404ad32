import type { AgentError } from "../../protocol/errors.js";
import { PDF_TYPE } from "../../protocol/files.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import type { Services } from "../services.js";
import { downloadFile } from "./file-requests.js";
import { findKeptFile } from "./kept-files.js";

/** The server's file, or this browser's copy while the server has none. */
export async function readFile(services: Services, id: string, signal: AbortSignal): Promise<File> {
  const held = services.files.held.get(id);
  if (held) return held;
  return downloadFile(services, id, signal).catch(async (error: AgentError) => {
    const kept = error.code === "file_not_found" && (await findKeptFile(services, id));
    return kept || Promise.reject(error);
  });
}

/** What a script's `readAttachment` gets. The server stores an attachment's text as UTF-8. */
export async function textOutcome(file: File): Promise<Outcome> {
  const message = `"${file.name}" isn't text. Pass its id to a function that takes a file.`;
  const notText = failed("file_not_text", message);
  if (file.type === PDF_TYPE) return notText;
  const bytes = await file.arrayBuffer();
  try {
    return { status: "success", result: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return notText;
  }
}
