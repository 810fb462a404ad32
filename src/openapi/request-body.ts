import { isObject, type Json } from "../base/json.js";
import type { HandlerContext } from "../functions/agent-function.js";
import type { RawSchema } from "../schema/emit-json-schema.js";
import { FILE_NOTE, isFile, partsOf, propertiesOf } from "./adapt-schema.js";
import { type Content, isJsonType, isTextType, type MediaType, type Style } from "./document.js";
import { stringifyExactly } from "./large-integers.js";
import { asText, joinPairs, type Pair, writePairs } from "./write-parameter.js";

type GetAttachment = HandlerContext["getAttachment"];

export interface WrittenBody {
  body: BodyInit;
  /** Left out for a multipart body, whose boundary `fetch` chooses. */
  contentType?: string;
}

/** What an operation's `body` argument takes, and how it is sent. */
export interface BodyFormat {
  schema: RawSchema;
  hasUploads?: boolean;
  write(value: Json, getAttachment: GetAttachment): WrittenBody | Promise<WrittenBody>;
}

export const COMBINING_KEYWORDS = ["allOf", "anyOf", "oneOf"];

/** Picks, of the media types that an operation takes, the one that a model writes best. */
export function chooseBodyFormat(content: Content, document: RawSchema): BodyFormat | undefined {
  const offered = Object.entries(content).map(([type, media]) => ({ type, media: media ?? {} }));
  const find = (test: (type: string) => boolean): (typeof offered)[number] | undefined =>
    offered.find(({ type }) => test(type.toLowerCase()));
  const isWholeFile = ({ schema }: MediaType): boolean => partsOf(schema, document).some(isFile);

  const json =
    find((type) => type.startsWith("application/json")) ??
    find(isJsonType) ??
    offered.find(({ type, media }) => type === "*/*" && media.schema && !isWholeFile(media));
  const form = find((type) => type.startsWith("application/x-www-form-urlencoded"));
  const multipart = find((type) => type.startsWith("multipart/form-data"));
  const plain = json ? jsonFormat(json.type, json.media) : form && formFormat(form.media);
  if (multipart) {
    const files = fileFields(multipart.media.schema, document);
    const upload = multipartFormat(multipart.media, files);
    if (!plain) return upload;
    return files.size > 0 ? withUploads(plain, upload, files, document) : plain;
  }
  if (plain) return plain;

  const text = offered.find(({ type, media }) => isTextType(type) && !isWholeFile(media));
  if (text) return textFormat(text.type, text.media, document);
  const types = Object.keys(content);
  if (types.length === 0) return undefined;
  if (types.every((type) => type.startsWith("multipart/")))
    throw new Error(`A body of the type ${types[0]} can't be written.`);
  return fileFormat(types);
}

function jsonFormat(type: string, { schema = {} }: MediaType): BodyFormat {
  const contentType = type.includes("*") ? "application/json" : type;
  return { schema, write: (value) => ({ body: stringifyExactly(value), contentType }) };
}

function formFormat({ schema = { type: "object" }, encoding = {} }: MediaType): BodyFormat {
  function write(value: Json): WrittenBody {
    const pairs = fieldsOf(value).flatMap(([name, field]): Pair[] => {
      const style = encoding[name] ?? {};
      // With no style, an object is sent as JSON.
      return writePairs(name, isObject(field) && !hasStyle(style) ? asText(field) : field, style);
    });
    return { body: joinPairs(pairs), contentType: "application/x-www-form-urlencoded" };
  }
  return { schema, write };
}

function multipartFormat(media: MediaType, files: Map<string, unknown>): BodyFormat {
  const { schema = { type: "object" }, encoding = {} } = media;
  async function write(value: Json, getAttachment: GetAttachment): Promise<WrittenBody> {
    const body = new FormData();
    for (const [name, field] of fieldsOf(value)) {
      const { contentType = "", ...style } = encoding[name] ?? {};
      if (files.has(name)) {
        for (const id of [field].flat()) body.append(name, await getAttachment(String(id)));
      } else if (hasStyle(style)) {
        for (const pair of writePairs(name, field, style, String)) body.append(...pair);
      } else if (isJsonType(contentType) && typeof field === "object") {
        // Only a file's part can have a type, and a server that asks for one needs it.
        body.append(name, new Blob([stringifyExactly(field)], { type: contentType }));
      } else {
        for (const item of [field].flat()) body.append(name, asText(item));
      }
    }
    return { body };
  }
  return { schema, hasUploads: true, write };
}

/** For an operation that takes both: the body is multipart only when it has a file. */
function withUploads(
  plain: BodyFormat,
  upload: BodyFormat,
  files: Map<string, unknown>,
  document: RawSchema,
): BodyFormat {
  const parts = partsOf(plain.schema, document, COMBINING_KEYWORDS);
  const declared = parts.flatMap(propertiesOf).filter(([name]) => files.has(name));
  const conflicts = declared.some(([, schema]) => !takesFiles(schema, document));
  const isClosed = parts.some((part) => part.additionalProperties === false);
  if (conflicts || (isClosed && declared.length < files.size)) return upload;
  return {
    schema: { type: "object", properties: Object.fromEntries(files), allOf: [plain.schema] },
    hasUploads: true,
    write(value, getAttachment) {
      const hasFile = fieldsOf(value).some(([name]) => files.has(name));
      return (hasFile ? upload : plain).write(value, getAttachment);
    },
  };
}

function textFormat(type: string, { schema }: MediaType, document: RawSchema): BodyFormat {
  const parts = partsOf(schema, document);
  const isScalar = parts.some((part) => part.type && !/object|array/.test(String(part.type)));
  const fields = parts.flatMap(propertiesOf).map(([name]) => name);
  const withFields = fields.length > 0 ? `, with ${fields.join(", ")}` : "";
  const contentType = type.includes("*") ? "text/plain" : type;
  const written = { type: "string", description: `Text of the type ${contentType}${withFields}.` };
  return {
    schema: schema && isScalar ? schema : written,
    write: (value) => ({ body: asText(value), contentType }),
  };
}

function fileFormat(types: string[]): BodyFormat {
  async function write(value: Json, getAttachment: GetAttachment): Promise<WrittenBody> {
    const file = await getAttachment(String(value));
    const takesOwnType = types.some((type) =>
      type.includes("*") ? file.type.startsWith(type.split("*")[0] ?? "") : type === file.type,
    );
    const anyBytes = "application/octet-stream";
    if (takesOwnType) return { body: file, contentType: file.type || anyBytes };
    const exactTypes = types.filter((type) => !type.includes("*"));
    return { body: file, contentType: types.includes(anyBytes) ? anyBytes : exactTypes[0] };
  }
  const description = `${FILE_NOTE} Its type: ${types.join(" or ")}.`;
  return { schema: { type: "string", description }, write };
}

/** The schemas of the fields that take a file or a list of files, by name. */
function fileFields(schema: RawSchema | undefined, document: RawSchema): Map<string, unknown> {
  const fields = partsOf(schema, document, COMBINING_KEYWORDS).flatMap(propertiesOf);
  return new Map(fields.filter(([, field]) => takesFiles(field, document)));
}

function takesFiles(schema: unknown, document: RawSchema): boolean {
  return partsOf(schema, document, [...COMBINING_KEYWORDS, "items"]).some(isFile);
}

/** A form has no way to say `null`, so such a field isn't sent. */
function fieldsOf(value: Json): [string, Json][] {
  if (!isObject(value)) throw new Error("The body of a form must be an object.");
  return Object.entries(value).filter(([, field]) => field !== null);
}

function hasStyle({ style, explode, allowReserved }: Style): boolean {
  return style !== undefined || explode !== undefined || allowReserved !== undefined;
}
