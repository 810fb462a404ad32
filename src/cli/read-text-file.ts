import { readFileSync } from "node:fs";

/** A file's text, without a byte order mark and with plain line ends. Throws naming the file and the cause. */
export function readTextFile(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true })
      .decode(readFileSync(path))
      .replace(/\r\n?/g, "\n");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem =
      code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "it isn't UTF-8. Save it as UTF-8." : message;
    throw new Error(`Can't read ${path}: ${problem}`, { cause });
  }
}
