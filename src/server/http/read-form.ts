import { finished } from "node:stream/promises";
import { Busboy, type BusboyInstance } from "@fastify/busboy";
import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import type { Limits } from "../base/limits.js";
import { pacer } from "../base/pacer.js";
import { fileTooLarge, tooManyFiles } from "../files/files.js";
import type { Upload } from "../files/inspect-file.js";
import type { Meter } from "../quotas/throttle.js";
import { bodyLimit, streamBody } from "./read-body.js";

const MOST_FIELDS = 20;

export interface Form {
  fields: Map<string, string>;
  attachments: Upload[];
}

export function isForm(request: Request): boolean {
  return /^multipart\/form-data\s*;/i.test(request.headers.get("content-type") ?? "");
}

/**
 * Reads a form that has a message's files. It is parsed as it arrives, so that a file too many or
 * too large is refused without waiting for the rest. The fields together count as a body.
 */
export async function readForm(
  request: Request,
  limits: Limits,
  meter: Pick<Meter, "admit">,
): Promise<Form> {
  const { fileBytes, filesPerMessage, bodyBytes } = limits;
  const parser = createParser(request, limits);
  const fields = new Map<string, string>();
  const files: { name: string; statedType: string; chunks: Buffer[] }[] = [];
  let fieldBytes = 0;
  let refusal: AgentError | undefined;
  const refuse = (error: AgentError): void => {
    refusal ??= error;
  };

  parser.on("field", (name, value, _isNameCut, isCut) => {
    fieldBytes += Buffer.byteLength(value);
    if (isCut || fieldBytes > bodyBytes) refuse(bodyLimit(bodyBytes).refusal());
    fields.set(name, value);
  });
  parser.on("file", (_field, stream, name = "", _encoding, statedType) => {
    const chunks: Buffer[] = [];
    files.push({ name, statedType, chunks });
    stream.on("data", (chunk) => chunks.push(chunk));
    stream.on("limit", () => refuse(fileTooLarge(name, fileBytes)));
    stream.on("error", () => refuse(invalidForm()));
  });
  parser.on("filesLimit", () => refuse(tooManyFiles(filesPerMessage)));
  parser.on("fieldsLimit", () => refuse(invalidForm()));
  parser.on("partsLimit", () => refuse(invalidForm()));
  const parsed = finished(parser).catch(() => refuse(invalidForm()));

  const limit = bodyLimit(bodyBytes + filesPerMessage * fileBytes);
  await streamBody(request, limit, limits, meter, async (chunk) => {
    await Promise.race([new Promise((written) => parser.write(chunk, written)), parsed]);
    if (refusal) throw refusal;
  });
  parser.end();
  await parsed;
  if (refusal) throw refusal;

  const pace = pacer();
  const attachments: Upload[] = [];
  for (const { chunks, ...file } of files) {
    attachments.push({ ...file, purpose: "message", bytes: Buffer.concat(chunks) });
    await pace();
  }
  return { fields, attachments };
}

function createParser(request: Request, limits: Limits): BusboyInstance {
  try {
    return new Busboy({
      headers: { "content-type": request.headers.get("content-type") ?? "" },
      limits: {
        fileSize: limits.fileBytes,
        files: limits.filesPerMessage,
        fieldSize: limits.bodyBytes,
        fields: MOST_FIELDS,
        parts: MOST_FIELDS + limits.filesPerMessage + 1,
      },
    });
  } catch {
    throw invalidForm();
  }
}

function invalidForm(): AgentError {
  return invalidRequest("invalid_form", "The request's body isn't a valid form.");
}
