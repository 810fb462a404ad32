// Reads the text and the files out of an AG-UI message, in the forms from before and since 1.0.
import { z } from "zod";
import { invalidRequest } from "../../../protocol/errors.js";
import type { FilePurpose } from "../../../protocol/files.js";
import type { Upload } from "../../files/inspect-file.js";

const BASE64_URL = /^data:([^;,]{0,200})[^,]{0,200}?;base64,/i;

/** A file as the client gave it. Without `base64`, it only said where the file is. */
export interface SentFile {
  name: string;
  statedType: string;
  base64: string | undefined;
}

export interface Content {
  text: string;
  files: SentFile[];
}

const textPart = z
  .object({ type: z.literal("text"), text: z.string() })
  .transform(({ text }) => text);

const mediaPart = z
  .object({
    type: z.enum(["image", "document", "audio", "video"]),
    source: z.object({ type: z.string(), value: z.string(), mimeType: z.string().nullish() }),
    metadata: z.object({ filename: z.string() }).optional().catch(undefined),
  })
  .transform(({ type, source, metadata }) =>
    toSentFile(metadata?.filename ?? type, source.mimeType, { [source.type]: source.value }),
  );

const olderPart = z
  .object({
    type: z.literal("binary"),
    mimeType: z.string(),
    data: z.string().nullish(),
    url: z.string().nullish(),
    filename: z.string().nullish(),
  })
  .transform(({ filename, mimeType, ...source }) =>
    toSentFile(filename ?? "file", mimeType, source),
  );

const content = z.union([
  z.string().transform((text) => [text]),
  z.array(z.union([textPart, mediaPart, olderPart])),
]);

function toSentFile(
  name: string,
  type: string | null | undefined,
  { data, url }: { data?: string | null; url?: string | null },
): SentFile {
  // Apps often pass on what `FileReader` gave them, which is a data URL, as either of the two.
  const value = data ?? url ?? "";
  const prefix = BASE64_URL.exec(value);
  const base64 = prefix ? value.slice(prefix[0].length) : (data ?? undefined);
  return { name, statedType: type ?? prefix?.[1] ?? "", base64 };
}

/** Undefined if the message has a part that AG-UI doesn't define. */
export function contentOf(message: { content?: unknown }): Content | undefined {
  // Unlike parsing, this stops at the first wrong part.
  if (!content.validate(message.content)) return undefined;
  const parts = content.parse(message.content);
  return {
    text: parts.filter((part) => typeof part === "string").join("\n"),
    files: parts.flatMap((part) => (typeof part === "string" ? [] : [part])),
  };
}

/** Throws for a file that is somewhere else. Fetching it would let anyone aim the server at any address. */
export function toUpload({ name, statedType, base64 }: SentFile, purpose: FilePurpose): Upload {
  if (base64 === undefined) {
    throw invalidRequest(
      "unsupported_content",
      "A file must be sent as base64 data. The server fetches no address or provider's file.",
    );
  }
  return { name, statedType, purpose, bytes: Buffer.from(base64, "base64") };
}
