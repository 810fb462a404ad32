import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import {
  FILE_HEADER,
  type FilePart,
  type FilePurpose,
  type FileRules,
} from "../../protocol/files.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { sendWithProgress } from "./send-with-progress.js";

function pathOf(id: string): string {
  // The id may be a model's, and `..` would name another route.
  if (typeof id !== "string" || !/^[\w-]+$/.test(id))
    throw invalidRequest("file_not_found", "No file has that id.", 404);
  return `/files/${id}`;
}

export function fetchRules(services: Services, signal: AbortSignal): Promise<FileRules> {
  return new Transport(services).json("/files", { signal });
}

export interface Posting {
  id: string;
  purpose: FilePurpose;
  signal: AbortSignal;
  /** From 0 to 1. */
  onProgress(fraction: number): void;
}

export async function postFile(
  services: Services,
  file: File,
  { id, purpose, signal, onProgress }: Posting,
): Promise<FilePart> {
  const description = new URLSearchParams({ name: file.name, type: file.type, for: purpose });
  const { fetch, credentials } = services.options;
  // An app's own `fetch` comes first, and XMLHttpRequest can't leave out the origin's cookies.
  const showsProgress = !fetch && credentials !== "omit" && "XMLHttpRequest" in globalThis;
  const reply = await new Transport(services).json<{ file: FilePart }>(pathOf(id), {
    method: "POST",
    signal,
    upload: {
      bytes: file,
      headers: { "content-type": "application/octet-stream", [FILE_HEADER]: String(description) },
      send: showsProgress ? sendWithProgress(onProgress) : undefined,
    },
  });
  return reply.file;
}

export function downloadFile(services: Services, id: string, signal: AbortSignal): Promise<File> {
  return new Transport(services).request(pathOf(id), { signal }, async (response, heard) => {
    const chunks: BlobPart[] = [];
    const collect = new WritableStream({
      write(chunk) {
        chunks.push(chunk);
        heard();
      },
    });
    await response.body?.pipeTo(collect);
    const { name, mediaType } = describe(response);
    return new File(chunks, name, { type: mediaType });
  });
}

/** The file as the server has it, if it has. */
export async function lookUpFile(
  services: Services,
  file: FilePart,
  signal: AbortSignal,
): Promise<FilePart | undefined> {
  // Not HEAD: a refusal would then come without its code, and pass for a sign-out.
  const lookingUp = new Transport(services).request(
    pathOf(file.id),
    { signal },
    async (response) => {
      response.body?.cancel().catch(() => {});
      // A proxy that compresses the response gives another length, or none.
      const isCompressed = response.headers.has("content-encoding");
      const size = (!isCompressed && Number(response.headers.get("content-length"))) || file.size;
      return { ...file, ...describe(response), size };
    },
  );
  return lookingUp.catch((error: AgentError) =>
    error.code === "file_not_found" ? undefined : Promise.reject(error),
  );
}

export async function deleteFile(services: Services, id: string): Promise<void> {
  await new Transport(services).request(pathOf(id), { method: "DELETE" }, (reply) => reply.text());
}

function describe(response: Response): Pick<FilePart, "name" | "mediaType"> {
  const description = new URLSearchParams(response.headers.get(FILE_HEADER) ?? "");
  return { name: description.get("name") ?? "file", mediaType: description.get("type") ?? "" };
}
