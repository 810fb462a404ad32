// Neither parsing JSON nor checking its shape can pause. So a body with more than
// `limits.fieldValues` values is taken apart along its shape, until each piece is within that limit.
import { type ZodType, z } from "zod";
import type { Json } from "../../base/json.js";
import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import { WHOLE_RESULT_BYTES } from "../../protocol/limits.js";
import {
  fieldsOf,
  isList,
  isRecord,
  itemsOf,
  type Outline,
  outlineOf,
} from "../base/json-outline.js";
import type { Limits } from "../base/limits.js";
import type { RunPiece } from "../base/pacer.js";
import { parseInPieces } from "../base/parse-in-pieces.js";
import { checkShape, describePlace, type Place } from "./check-shape.js";

/** Any value. It came out of `JSON.parse`, and its depth has been checked. */
export const anyJson = z.custom<Json>();

/** The same for what a function returned, which is never refused for its size, but cut later. */
export const anyResult = z.custom<Json>();

const READ_BY_ENTRY = new WeakSet<ZodType>();

/**
 * Marks a list or a record whose entries each count by themselves, so that together they may fill
 * the body. Whatever uses it must also go through it in pieces.
 */
export function byEntry<Shape extends z.ZodArray | z.ZodRecord>(shape: Shape): Shape {
  READ_BY_ENTRY.add(shape);
  return shape;
}

export function bodyTooLarge(limit: string): AgentError {
  const message = `This is too much to send at once: the limit is ${limit}. Please send less.`;
  return invalidRequest("body_too_large", message, 413);
}

interface Reading {
  limits: Limits;
  run: RunPiece;
}

/** Parses JSON within the limits on its depth and its values, and checks its shape. */
export async function parseBody<Body>(
  text: string,
  shape: ZodType<Body>,
  limits: Limits,
  run: RunPiece,
): Promise<Body> {
  const { bodyLevels, bodyValues } = limits;
  const outline = await run(() => outlineOf(text, bodyValues));
  if (outline.levels > bodyLevels) {
    const message = `The request's body nests more than ${bodyLevels} levels deep.`;
    throw invalidRequest("body_too_deep", message, 413);
  }
  if (outline.values > bodyValues) throw bodyTooLarge(`${bodyValues.toLocaleString("en")} values`);
  try {
    return (await read(outline, shape, [], { limits, run })) as Body;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw invalidRequest("invalid_json", "The request's body isn't valid JSON.");
  }
}

/** Reads a value in one go if it is within the limit, and otherwise member by member. */
async function read(
  outline: Outline,
  fullShape: ZodType,
  place: Place,
  reading: Reading,
): Promise<unknown> {
  const { limits, run } = reading;
  const { json, values, commas } = outline;
  if (values <= limits.fieldValues) return readField(outline, fullShape, place, reading);

  const shape = unwrap(fullShape);
  if (shape === anyResult) {
    // All that is kept of a longer result is the start of its text, so that needn't be parsed.
    const mayBeKeptWhole = json.length <= Math.max(limits.resultBytes, WHOLE_RESULT_BYTES);
    return mayBeKeptWhole ? parseInPieces(json, run) : json;
  }
  if (isList(outline) && shape instanceof z.ZodArray && READ_BY_ENTRY.has(shape))
    return readList(outline, shape, place, reading);
  if (isRecord(outline) && commas.length < limits.fieldValues) {
    if (shape instanceof z.ZodRecord && READ_BY_ENTRY.has(shape))
      return readRecord(outline, shape, place, reading);
    if (shape instanceof z.ZodObject && checksOnlyItsFields(shape))
      return readObject(outline, shape, place, reading);
  }
  throw fieldTooLarge(place, limits);
}

async function readField(
  { json, values }: Outline,
  shape: ZodType,
  place: Place,
  { limits, run }: Reading,
): Promise<unknown> {
  if (values > limits.fieldValues) throw fieldTooLarge(place, limits);
  const value = await run(() => JSON.parse(json));
  return run(() => checkShape(value, shape, place));
}

function fieldTooLarge(place: Place, { fieldValues }: Limits): AgentError {
  const message = `${describePlace(place)} has more than ${fieldValues.toLocaleString("en")} values, which is the limit for one field (limits.fieldValues). Please send less.`;
  return invalidRequest("body_too_large", message, 413);
}

/** An item isn't taken apart any further, since what uses the list takes each item in one go. */
async function readList(
  outline: Outline,
  { element }: z.ZodArray,
  place: Place,
  reading: Reading,
): Promise<unknown[]> {
  const list: unknown[] = [];
  for (const text of itemsOf(outline)) {
    const item = await reading.run(() => outlineOf(text));
    list.push(await readField(item, element as ZodType, [...place, list.length], reading));
  }
  return list;
}

async function readRecord(
  outline: Outline,
  { keyType, valueType }: z.ZodRecord,
  place: Place,
  reading: Reading,
): Promise<object> {
  const entries: [string, unknown][] = [];
  for (const [key, text] of await reading.run(() => fieldsOf(outline))) {
    checkShape(key, keyType as ZodType, [...place, key]);
    const member = await reading.run(() => outlineOf(text));
    entries.push([key, await read(member, valueType as ZodType, [...place, key], reading)]);
  }
  return reading.run(() => Object.fromEntries(entries));
}

/** A field that the shape doesn't name is passed over unread, however large it is. */
async function readObject(
  outline: Outline,
  { shape }: z.ZodObject,
  place: Place,
  reading: Reading,
): Promise<object> {
  const fields = await reading.run(() => fieldsOf(outline));
  const object: Record<string, unknown> = {};
  for (const [key, fieldShape] of Object.entries(shape)) {
    const text = fields.get(key);
    const field = text === undefined ? undefined : await reading.run(() => outlineOf(text));
    const value = field
      ? await read(field, fieldShape, [...place, key], reading)
      : checkShape(undefined, fieldShape, [...place, key]);
    if (value !== undefined) object[key] = value;
  }
  return object;
}

/** Any other rule would be skipped by reading the fields one by one. */
function checksOnlyItsFields({ def }: z.ZodObject): boolean {
  return def.catchall === undefined && !def.checks?.length;
}

/** The shape of a value that is there. */
function unwrap(shape: ZodType): ZodType {
  const isWrapped = shape instanceof z.ZodOptional || shape instanceof z.ZodDefault;
  return isWrapped ? unwrap(shape.unwrap() as ZodType) : shape;
}
