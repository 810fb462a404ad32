import { crc32, deflateSync } from "node:zlib";

function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = Buffer.alloc(data.length + 12);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4);
  data.copy(chunk, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** A black PNG, one pixel high. `padding` adds that many bytes, in a chunk that readers skip. */
export function png({ width = 2, padding = 0 } = {}): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 1, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    pngChunk("IHDR", header),
    pngChunk("IDAT", deflateSync(Buffer.alloc(width + 1))),
    pngChunk("paDd", Buffer.alloc(padding)),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

/** One pixel. */
export function gif(): Buffer {
  const header = "47494638396101000100800000000000ffffff";
  return Buffer.from(`${header}2c00000000010001000002024401003b`, "hex");
}

/** A PDF of blank pages. It has no table of offsets, which readers rebuild. */
export function pdf(pages = 1): Buffer {
  const numbers = Array.from({ length: pages }, (_, index) => index + 3);
  const objects = [
    "/Type /Catalog /Pages 2 0 R",
    `/Type /Pages /Count ${pages} /Kids [${numbers.map((number) => `${number} 0 R`).join(" ")}]`,
    ...numbers.map(() => "/Type /Page /Parent 2 0 R /MediaBox [0 0 99 99]"),
  ].map((fields, index) => `${index + 1} 0 obj << ${fields} >> endobj`);
  return Buffer.from(["%PDF-1.4", ...objects, "trailer << /Root 1 0 R >>", "%%EOF"].join("\n"));
}

export function ordersCsv(rows: number): string {
  const lines = Array.from({ length: rows }, (_, index) => `ORD-${index + 1},Zoë,€${index}.50\n`);
  return `order,name,total\n${lines.join("")}`;
}

/** The images and PDFs that a request shows the model, in order, with their bytes. */
export function shownFiles({ messages }) {
  return messages
    .flatMap((message) => message.parts ?? message.results.flatMap(({ files = [] }) => files))
    .filter(({ type }) => type === "file")
    .map(({ data, ...file }) => ({ ...file, bytes: Buffer.from(data, "base64") }));
}

/** What a request tells the model about the files of its user messages. */
export function listedFiles({ messages }) {
  return messages
    .flatMap(({ context = "" }) => /<files>\n(.*)\n<\/files>/s.exec(context)?.[1].split("\n") ?? [])
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
}
