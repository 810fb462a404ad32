// Finds out what a file is from its bytes. Its name and its stated type are only the sender's word.
import { extname } from "node:path";
import { imageDimensionsFromData } from "image-dimensions";
import { shorten, wellFormed } from "../../base/text.js";
import { type FilePurpose, IMAGE_TYPES, PDF_TYPE } from "../../protocol/files.js";
import { refused } from "../base/errors.js";
import type { Meter } from "../quotas/throttle.js";
import { decodeBytes, withLineFeeds } from "./decode-text.js";
import type { FileFacts } from "./file-store.js";

export interface Upload {
  name: string;
  /** As the sender gives it. It may be blank. */
  statedType: string;
  purpose: FilePurpose;
  bytes: Buffer;
}

export interface Inspected {
  name: string;
  mediaType: string;
  facts: FileFacts;
  /** As they are to be stored. */
  bytes: Buffer;
}

interface Text {
  text: string;
  lines: number;
}

type Content = Omit<Inspected, "name">;

/** Enough for every signature, and too little for an archive to cost anything to look into. */
const SIGNATURE_BYTES = 4_100;

const NAME_CHARACTERS = 200;
const START_CHARACTERS = 2_000;

/** What a page is taken to weigh in a PDF that has compressed its list of pages. */
const PAGE_BYTES = 50_000;

/** A few scanned pages weigh as much as a book, so a guess must never be what rules a PDF out. */
const MOST_GUESSED_PAGES = 10;

const UNKNOWN_TYPE = "application/octet-stream";

/** By extension first, since Windows gives a CSV file Excel's type, and a Markdown file none. */
const TEXT_TYPES = new Map([
  [".txt", "text/plain"],
  [".csv", "text/csv"],
  [".tsv", "text/tab-separated-values"],
  [".json", "application/json"],
  [".md", "text/markdown"],
  [".markdown", "text/markdown"],
]);

const WHAT_FITS =
  "Attach an image (PNG, JPEG, GIF or WebP), a PDF, or a text file such as CSV, JSON or Markdown.";

/** Throws for a file that a message can't take. A result takes any. */
export async function inspectFile(given: Upload, meter: Meter): Promise<Inspected> {
  const upload = { ...given, name: cleanName(given.name), statedType: cleanType(given.statedType) };
  const { fileTypeFromBuffer } = await import("file-type");
  const signature = await fileTypeFromBuffer(upload.bytes.subarray(0, SIGNATURE_BYTES));
  // An animated PNG is a PNG to everything that shows one.
  const signedType = signature?.mime.replace("image/apng", "image/png");
  const content =
    upload.purpose === "message"
      ? await inspectAttachment(upload, signedType, meter)
      : await meter.run(() => inspectResult(upload, signedType));
  return { name: upload.name, ...content };
}

async function inspectAttachment(
  upload: Upload,
  signedType: string | undefined,
  meter: Meter,
): Promise<Content> {
  const { name, statedType, bytes } = upload;
  if (signedType === PDF_TYPE) return meter.run(() => asPdf(bytes));

  // Text is tried before other signatures are believed: "GIFT,PRICE" starts like a GIF.
  const read = await readText(bytes, meter);
  if (read) {
    if (!read.text.trim()) throw refused("file_empty", `"${name}" is empty.`);
    if (!statedType.startsWith("image/") && statedType !== PDF_TYPE)
      return meter.run(() => asText(upload, read));
    const message = `"${name}" holds text, though its type is ${statedType}. ${WHAT_FITS}`;
    throw refused("file_type_unsupported", message);
  }
  if (signedType && IMAGE_TYPES.includes(signedType)) {
    const image = await meter.run(() => asImage(bytes, signedType));
    if (image) return image;
    throw refused("file_unreadable", `The image "${name}" is damaged. Please save it again.`);
  }
  if (!signedType && (statedType.startsWith("text/") || TEXT_TYPES.has(extensionOf(name)))) {
    const message = `"${name}" has an encoding other than UTF-8, or control characters such as NUL. Please save it as UTF-8, which Excel calls "CSV UTF-8".`;
    throw refused("file_not_utf8", message);
  }
  throw refused(
    "file_type_unsupported",
    `"${name}" is a kind of file that can't be read here. ${WHAT_FITS}`,
  );
}

function inspectResult({ statedType, bytes }: Upload, signedType: string | undefined): Content {
  if (signedType === PDF_TYPE) return asPdf(bytes);
  const isText = statedType.startsWith("text/");
  const mayBeImage = !isText && signedType !== undefined && IMAGE_TYPES.includes(signedType);
  const image = mayBeImage ? asImage(bytes, signedType) : undefined;
  if (image) return image;
  // Pages show these types inline and models are sent them, so only the bytes can earn them.
  const isFalseClaim = IMAGE_TYPES.includes(statedType) || statedType === PDF_TYPE;
  return { mediaType: (!isFalseClaim && statedType) || UNKNOWN_TYPE, facts: {}, bytes };
}

function asImage(bytes: Buffer, mediaType: string): Content | undefined {
  // A copy, since the library reads from the start of the memory that a Buffer may share.
  const { width, height } = imageDimensionsFromData(new Uint8Array(bytes)) ?? {};
  if (!width || !height) return undefined;
  return { mediaType, facts: { longestSide: Math.max(width, height) }, bytes };
}

function asPdf(bytes: Buffer): Content {
  const source = bytes.toString("latin1");
  const page = /\/Type\s{0,4}\/Page\b/g;
  let listed = 0;
  while (page.test(source)) listed++;
  const pages = listed || Math.min(MOST_GUESSED_PAGES, Math.ceil(bytes.length / PAGE_BYTES));
  return { mediaType: PDF_TYPE, facts: { pages }, bytes };
}

/** Stored as UTF-8, so that the model, handlers and scripts all read the same text. */
function asText({ name, statedType }: Upload, { text, lines }: Text): Content {
  const byStatedType = [...TEXT_TYPES.values()].find((type) => type === statedType);
  const mediaType = TEXT_TYPES.get(extensionOf(name)) ?? byStatedType ?? "text/plain";
  const facts = { text: { lines, ...startOf(text) } };
  return { mediaType, facts, bytes: Buffer.from(text) };
}

function extensionOf(name: string): string {
  return extname(name).toLowerCase();
}

/** Undefined if the bytes aren't text. */
async function readText(bytes: Buffer, meter: Meter): Promise<Text | undefined> {
  const decoded = await meter.run(() => decodeBytes(bytes));
  if (decoded === undefined) return undefined;
  const { text, lineEnds } = await withLineFeeds(decoded, meter.run);
  return { text, lines: text.endsWith("\n") ? lineEnds : lineEnds + 1 };
}

/** It ends with a whole line if it can, so that half a row isn't taken for a row. */
function startOf(text: string): { start: string; isWhole: boolean } {
  const start = wellFormed(shorten(text, START_CHARACTERS));
  if (start.length === text.length) return { start, isWhole: true };
  const lineEnd = start.lastIndexOf("\n");
  const endsNearby = lineEnd > START_CHARACTERS / 2;
  return { start: endsNearby ? start.slice(0, lineEnd + 1) : start, isWhole: false };
}

/** One line with no folders, and none of the marks that make `exe.csv` of `vsc.exe`. */
export function cleanName(name: string): string {
  // A name may be megabytes long, and only its start and its extension can be kept.
  const isHuge = name.length > 10 * NAME_CHARACTERS;
  const ends = isHuge ? shorten(name, NAME_CHARACTERS) + name.slice(-NAME_CHARACTERS) : name;
  const clean = wellFormed(ends)
    .replace(/[\\/]/g, "_")
    .replace(/[\p{Control}\p{Bidi_Control}\u2028\u2029]+/gu, " ")
    .trim();
  if (clean.length <= NAME_CHARACTERS) return clean || "file";
  const extension = shorten(extname(clean), 20);
  return shorten(clean, NAME_CHARACTERS - extension.length) + extension;
}

function cleanType(type: string): string {
  return /^[\w.+-]{1,60}\/[\w.+-]{1,100}(?=\s*(;|$))/.exec(type.toLowerCase())?.[0] ?? "";
}
