// Loads the Berkeley Function Calling Leaderboard (github.com/ShishirPatil/gorilla, Apache-2.0).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../src/base/json.js";
import type { FunctionDeclaration, JsonSchema, SchemaType } from "../src/protocol/catalog.js";

export type BfclSet = "live_multiple" | "live_simple" | "irrelevance";

export interface BfclAnswer {
  name: string;
  /** The accepted values of each argument, in nested objects too. `""` accepts leaving it out. */
  arguments: Record<string, Json[]>;
}

export interface BfclCase {
  id: string;
  system: string | undefined;
  message: string;
  /** The functions offered with this request. Cases may define one name differently. */
  functions: FunctionDeclaration[];
  /** The right calls. In `irrelevance` there are none. */
  answers: BfclAnswer[];
}

interface RawSchema extends Omit<JsonSchema, "type" | "properties" | "items"> {
  type: string;
  optional?: unknown;
  properties?: Record<string, RawSchema>;
  items?: RawSchema;
}

interface RawCase {
  id: string;
  question: { role: string; content: string }[][];
  function: { name: string; description: string; parameters: RawSchema }[];
}

interface RawAnswer {
  id: string;
  ground_truth: Record<string, Record<string, Json[]>>[];
}

const TYPES: Record<string, SchemaType | undefined> = {
  dict: "object",
  float: "number",
  tuple: "array",
  array: "array",
  string: "string",
  integer: "integer",
  boolean: "boolean",
};

/** `dataFolder` holds `bfcl/`. Names and types come back in the form that can be registered. */
export function loadBfcl(dataFolder: string, set: BfclSet): BfclCase[] {
  const file = `BFCL_v4_${set}.json`;
  const answers =
    set === "irrelevance" ? [] : readLines<RawAnswer>(dataFolder, "bfcl/possible_answer", file);
  const callsById = new Map(answers.map(({ id, ground_truth }) => [id, ground_truth]));

  return readLines<RawCase>(dataFolder, "bfcl", file).map((raw) => {
    const messages = raw.question.flat();
    return {
      id: raw.id,
      system: messages.find(({ role }) => role === "system")?.content,
      message: messages.findLast(({ role }) => role === "user")?.content ?? "",
      functions: raw.function.map(({ name, description, parameters }) => ({
        name: pathOf(name),
        description,
        parameters: toJsonSchema(parameters),
      })),
      answers: (callsById.get(raw.id) ?? [])
        .flatMap((calls) => Object.entries(calls))
        .map(([name, accepted]) => ({
          name: pathOf(name),
          arguments: renameKeys(accepted, (values) => values),
        })),
    };
  });
}

/** One catalog for a whole set: the first definition of each name. */
export function distinctFunctions(cases: BfclCase[]): FunctionDeclaration[] {
  const byName = new Map<string, FunctionDeclaration>();
  for (const fn of cases.flatMap(({ functions }) => functions)) {
    if (!byName.has(fn.name)) byName.set(fn.name, fn);
  }
  return [...byName.values()];
}

function readLines<Row>(...path: string[]): Row[] {
  const lines = readFileSync(join(...path), "utf8").split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** Every function gets a group, since only 30 may be flat: `a.b.c` is `a.b_c`, `f` is `app.f`. */
function pathOf(name: string): string {
  const [group, ...rest] = name.includes(".") ? name.split(".") : ["app", name];
  return `${group}.${rest.join("_").slice(-50)}`;
}

function toJsonSchema({ type, optional: _, properties, items, ...rest }: RawSchema): JsonSchema {
  const schema: JsonSchema = { ...(TYPES[type] && { type: TYPES[type] }), ...rest };
  if (properties) schema.properties = renameKeys(properties, toJsonSchema);
  if (rest.required) schema.required = rest.required.map(unaccented);
  if (items) schema.items = toJsonSchema(items);
  if (rest.default === null) schema.nullable = true;
  // Some arrays list the values of their items as their own.
  if (schema.type === "array" && rest.enum && !rest.enum.some(Array.isArray)) {
    schema.items = { ...(items && toJsonSchema(items)), enum: rest.enum };
    delete schema.enum;
  }
  return schema;
}

function renameKeys<From, To>(
  record: Record<string, From>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(record).map(([name, value]) => [unaccented(name), convert(value)]),
  );
}

/** Property names must be ASCII, and one is `año_vehiculo`. */
function unaccented(name: string): string {
  return name.normalize("NFD").replace(/\p{M}/gu, "");
}
