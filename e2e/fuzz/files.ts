import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { stringify } from "yaml";
import { type CaseFile, readCaseFile } from "../../src/cli/eval/case-file.js";
import { AgentError } from "../../src/protocol/errors.js";
import { inspectFile } from "../../src/server/files/inspect-file.js";
import { encodeWeights, Q8_WEIGHTS } from "../../src/server/models/local/gguf.js";
import { anyJson, anyText, meter, type Properties, textOf, unlessRefused } from "./inputs.js";

export function readCases(text: string): CaseFile {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-fuzz-"));
  try {
    writeFileSync(join(folder, "cases.yaml"), text);
    return readCaseFile(join(folder, "cases.yaml"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const YAML = [
  ...["functions: []\n", "cases:\n", "- request: a\n", "  calls: ", "results: ", "\n", " ", "- "],
  ...["a", ": ", "[", "]", "{", "}", "&a ", "*a", "#", '"', "? ", "<<: ", "---\n", "null"],
];

/** How PNG, JPEG, GIF, WebP, PDF, ZIP and UTF-16 files start. */
const FILE_STARTS = [
  "\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
  "\xff\xd8\xff\xe0",
  "\xff\xd8\xff\xc0",
  "GIF89a",
  "RIFF\0\0\0\0WEBPVP8X",
  "%PDF-",
  "PK\x03\x04",
  "\xff\xfe",
  "",
];

/** The value of a positive half-precision float's bits. */
function fromHalf(bits: number): number {
  const [exponent, fraction] = [bits >> 10, (bits & 1_023) / 1_024];
  return exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
}

export const FILES: Properties = {
  "a case file gives the case that was written, as YAML or JSON": fc.property(
    anyText,
    anyJson,
    fc.constantFrom(stringify, JSON.stringify),
    (text, value, write) => {
      const cases = [{ request: `a${text}z`, calls: [{ name: "f", arguments: { value } }] }];
      assert.deepEqual(readCases(write({ functions: [], cases })).cases, cases);
    },
  ),

  "a faulty case file is refused with its name and line": fc.property(textOf(YAML, 8), (text) => {
    const file = unlessRefused(/cases\.yaml(, line [1-9]| is empty)/, () => readCases(text));
    if (file) assert(file.cases.length > 0);
  }),

  "a damaged file is taken, or refused by its name": fc.asyncProperty(
    fc.constantFrom(...FILE_STARTS),
    fc.uint8Array({ maxLength: 60, size: "max" }),
    fc.constantFrom("message", "result"),
    async (start, rest, purpose) => {
      const bytes = Buffer.concat([Buffer.from(start, "latin1"), rest]);
      try {
        const file = await inspectFile({ name: "a.bin", statedType: "", purpose, bytes }, meter);
        if (!file.facts.text) assert.deepEqual(file.bytes, bytes);
      } catch (error) {
        const isRefusal = error instanceof AgentError && error.message.includes('"a.bin"');
        if (!isRefusal || purpose === "result") throw error;
      }
    },
  ),

  "GGUF's 8-bit weights read back to within their rounding": fc.property(
    fc.float32Array({
      minLength: Q8_WEIGHTS,
      maxLength: Q8_WEIGHTS,
      min: -64,
      max: 64,
      noNaN: true,
    }),
    (weights) => {
      const block = Buffer.from(encodeWeights(weights, "Q8_0"));
      const scale = fromHalf(block.readUInt16LE(0));
      // Half a step, and what the scale's own rounding adds over 127 steps.
      const tolerance = 0.57 * scale + 128 * 2 ** -25;
      for (const [index, weight] of weights.entries())
        assert(Math.abs(block.readInt8(2 + index) * scale - weight) <= tolerance);
    },
  ),
};
