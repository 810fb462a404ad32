// What arrives in pieces must be read the same wherever it was cut.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import fc from "fast-check";
import { z } from "zod";
import { isObject, type Json } from "../../src/base/json.js";
import { resolveLimits } from "../../src/server/base/limits.js";
import { parseInPieces } from "../../src/server/base/parse-in-pieces.js";
import { byEntry, parseBody } from "../../src/server/http/parse-body.js";
import { readForm } from "../../src/server/http/read-form.js";
import { StepPreview } from "../../src/server/loop/step-preview.js";
import { readChunks } from "../../src/server/models/compatible/read-chunks.js";
import type { ModelRequest } from "../../src/server/models/model.js";
import { ThinkTagReader } from "../../src/server/models/think-tag-reader.js";
import {
  anyJson,
  anyText,
  cut,
  meter,
  type Properties,
  pieceSizes,
  streamOf,
  textOf,
} from "./inputs.js";

const thoughts = textOf(["<think>", "</think>", "<", "</th", "think>", " ", "\n", "a", "😀"], 8);
const anyArguments = fc.dictionary(fc.constantFrom("a", "}", "😀"), anyJson);

const awkwardText = textOf(['"', "\\", ",", ":", "[", "]", "{", "}", " ", "a", "😀"], 4);
const TABLE = z.object({ rows: byEntry(z.array(z.record(z.string(), z.string()))) });

/** The same split, for a whole text. */
function splitThoughts(text: string): { reasoning: string; answer: string } {
  const [whole, reasoning = ""] = /^\s*<think>(.*?)(?:<\/think>\s*|$)/s.exec(text) ?? [""];
  return { reasoning, answer: text.slice(whole.length) };
}

/** How a server marks the fragments of a call after its first. */
const DIALECTS = [
  (index: number) => ({ index }),
  (index: number) => ({ index, id: `call${index}` }),
  (index: number) => ({ id: `call${index}` }),
  () => ({ index: 0 }),
  () => ({}),
];

function depthOf(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  return 1 + Math.max(0, ...Object.values(value).map(depthOf));
}

/** Whether all that `part` shows is so in `whole`. A text may lack its end. */
function isStartOf(part: Json, whole: Json | undefined): boolean {
  if (typeof part === "string")
    return typeof whole === "string" && whole.startsWith(part.replace(/\uFFFD$/, ""));
  if (typeof part !== "object" || part === null) return part === whole;
  return Object.entries(part).every(([key, item]) => isStartOf(item, Object(whole)[key]));
}

export const STREAMS: Properties = {
  "think tags split a text as a pattern does, wherever it is cut": fc.property(
    thoughts,
    pieceSizes,
    (text, sizes) => {
      const reader = new ThinkTagReader();
      const pieces = cut(text, sizes).map((piece) => reader.read(piece));
      const answer = pieces.join("") + reader.end();
      assert.deepEqual({ reasoning: reader.reasoning, answer }, splitThoughts(text));
    },
  ),

  "a Chat Completions stream gives the reply that was sent, in any dialect and any chunks":
    fc.asyncProperty(
      fc.record({
        text: anyText,
        calls: fc.array(anyArguments, { maxLength: 3 }),
        dialect: fc.constantFrom(...DIALECTS),
        lineEnd: fc.constantFrom("\n", "\r\n"),
        deltaSizes: pieceSizes,
        chunkSizes: pieceSizes,
      }),
      async ({ text, calls, dialect, lineEnd, deltaSizes, chunkSizes }) => {
        const written = calls.map((args) => JSON.stringify(args));
        const fragments = written.flatMap((json, index) => [
          { ...dialect(index), id: `call${index}`, function: { name: "f", arguments: "" } },
          ...cut(json, deltaSizes).map((piece) => ({
            ...dialect(index),
            function: { arguments: piece },
          })),
        ]);
        const deltas = [
          ...cut(text, deltaSizes).map((content) => ({ content })),
          ...fragments.map((fragment) => ({ tool_calls: [fragment] })),
        ];
        const events = [...deltas.map((delta) => ({ delta })), { finish_reason: "stop" }].map(
          (choice) => `data: ${JSON.stringify({ choices: [choice] })}${lineEnd}${lineEnd}`,
        );
        const bytes = new TextEncoder().encode(events.join(`: ping${lineEnd}`));
        const sizes = chunkSizes.map((size) => size * 7);
        let streamed = "";
        const request = { onActivity() {}, onText: (delta: string) => (streamed += delta) };

        // A stream of objects, so that each chunk is read by itself.
        const response = Object.assign(Readable.from(cut(bytes, sizes)), { headers: {} });
        const reply = await readChunks(response as never, request as unknown as ModelRequest, "m");
        assert.equal(streamed, text);
        assert.deepEqual(reply.parts, [
          ...(text ? [{ type: "text", text }] : []),
          ...written.map((json) => ({ type: "call", name: "f", arguments: json })),
        ]);
      },
    ),

  "a half-written call shows nothing that the whole one lacks": fc.property(
    anyArguments,
    fc.nat(),
    (args, place) => {
      const whole = JSON.stringify(args);
      const json = whole.slice(0, place % (whole.length + 1));
      const preview = new StepPreview();
      preview.writeCall({ id: "c", name: "f", json, direct: new Map() });
      const shown = preview.readCalls()[0]?.arguments as Json;
      assert(isObject(shown) && isStartOf(shown, args), `${json} gave ${JSON.stringify(shown)}`);
    },
  ),

  "a body is parsed as JSON.parse does, or refused just when it is too deep": fc.asyncProperty(
    anyJson,
    fc.integer({ min: 1, max: 3 }),
    async (value, bodyLevels) => {
      const limits = resolveLimits({ bodyLevels });
      const parsing = parseBody(JSON.stringify(value), z.unknown(), limits, meter.run);
      if (depthOf(value) > bodyLevels) await assert.rejects(parsing, { code: "body_too_deep" });
      else assert.deepEqual(await parsing, value);
    },
  ),

  "JSON in pieces of any size is parsed as JSON.parse does": fc.asyncProperty(
    anyJson,
    fc.constantFrom("", "\t"),
    fc.integer({ min: 1, max: 5 }),
    async (value, indent, pieceValues) => {
      const json = `{"__proto__":${JSON.stringify(value, null, indent)},"a":1,"a":2}`;
      assert.deepEqual(await parseInPieces(json, meter.run, pieceValues), JSON.parse(json));
    },
  ),

  "a body in pieces is read as a whole one is, and a broken one is refused": fc.asyncProperty(
    fc.array(fc.dictionary(awkwardText, awkwardText, { maxKeys: 3 }), { minLength: 4 }),
    fc.constantFrom("", " ", "\t"),
    fc.option(fc.nat(), { freq: 2 }),
    async (rows, indent, lost) => {
      const whole = JSON.stringify({ rows }, null, indent);
      // With one character lost, it may be valid JSON or not, and of the right shape or not.
      const place = lost === null ? whole.length : lost % whole.length;
      const text = whole.slice(0, place) + whole.slice(place + 1);
      const read = (fieldValues: number): Promise<unknown> =>
        parseBody(text, TABLE, resolveLimits({ fieldValues }), meter.run).catch((error) => {
          assert.equal(error.type, "invalid_request_error");
        });
      const inPieces = await read(4);
      // Two rows that have run together may be past the limit.
      if (inPieces === undefined && lost !== null) return;
      assert.deepEqual(inPieces, await read(1_000));
    },
  ),

  "a form gives the field and the file that were sent, in any chunks": fc.asyncProperty(
    textOf(["\r\n", "--", "-", "a", "é", "😀"]),
    pieceSizes,
    async (text, sizes) => {
      const form = new FormData();
      form.set("content", text);
      form.set("files", new File([text], "a.txt"));
      const sent = new Response(form);
      const body = streamOf(cut(new Uint8Array(await sent.arrayBuffer()), sizes));
      const init = { method: "POST", headers: sent.headers, body, duplex: "half" };
      const request = new Request("http://localhost/", init);
      const { fields, attachments } = await readForm(request, resolveLimits(), meter);
      assert.deepEqual([fields.get("content"), String(attachments[0]?.bytes)], [text, text]);
    },
  ),
};
