import { estimateTokens } from "../base/estimate-tokens.js";
import type { Json } from "../base/json.js";
import type { FunctionDeclaration, JsonSchema, Subschema } from "../protocol/catalog.js";
import { docPath } from "./doc-path.js";
import { commentText, oneLine } from "./markdown.js";
import { withMarks } from "./marks.js";
import {
  foldNull,
  isIdentifier,
  propertiesOf,
  rulesOf,
  typesOf,
  valuesOf,
} from "./schema-facts.js";

const MAX_TOKENS = 300;
const MAX_CHARACTERS = 1400;
const MAX_VALUE_CHARACTERS = 120;

/** How much a signature says. */
interface Detail {
  /** Characters of the function's description. */
  description: number;
  /** Characters of a property's description, or the result's. */
  note: number;
  /** Characters of a pattern, a format or a default. */
  rule: number;
  /** Properties of an object, or options of a union. */
  entries: number;
  /** Levels of the parameters. */
  depth: number;
  /** Levels of the result. */
  returnDepth: number;
}

/** Prose goes first, since names, types and allowed values are what make a call valid. */
const DETAILS: readonly Detail[] = [
  { description: 600, note: 240, rule: 100, entries: 60, depth: 8, returnDepth: 6 },
  { description: 240, note: 110, rule: 60, entries: 40, depth: 6, returnDepth: 3 },
  { description: 200, note: 70, rule: 40, entries: 30, depth: 6, returnDepth: 3 },
  { description: 160, note: 36, rule: 40, entries: 30, depth: 6, returnDepth: 2 },
  { description: 160, note: 0, rule: 30, entries: 30, depth: 5, returnDepth: 1 },
  { description: 120, note: 0, rule: 20, entries: 14, depth: 3, returnDepth: 1 },
  { description: 100, note: 0, rule: 20, entries: 8, depth: 2, returnDepth: 0 },
  { description: 80, note: 0, rule: 10, entries: 4, depth: 1, returnDepth: 0 },
];

/**
 * A function's description and TypeScript-like signature, in at most about 300 tokens. One that
 * had to leave something out ends with the path of the function's page.
 */
export function signature(fn: FunctionDeclaration): string {
  const fullest = fullestThatFits(fn, (writer) => writer.signature(fn));
  if (fullest) return fullest;
  return `// ${withMarks(oneLine(fn.description, 60), fn)}\n${fn.name}(…)${shortenedNotice(fn)}`;
}

/** The type of a function's result as its signature would give it, within the same size. */
export function resultType(fn: FunctionDeclaration, schema: JsonSchema): string {
  return fullestThatFits(fn, (writer) => writer.type(schema)) ?? `…${shortenedNotice(fn)}`;
}

function fullestThatFits(
  fn: FunctionDeclaration,
  write: (writer: SignatureWriter) => string,
): string | undefined {
  for (const detail of DETAILS) {
    const writer = new SignatureWriter(detail);
    let text = write(writer);
    if (writer.shortened) text += shortenedNotice(fn);
    if (text.length <= MAX_CHARACTERS && estimateTokens(text) <= MAX_TOKENS) return text;
  }
  return undefined;
}

function shortenedNotice({ name }: FunctionDeclaration): string {
  return `\n// Shortened. In full: ${docPath(name)}`;
}

class SignatureWriter {
  /** Whether anything has been left out so far. */
  shortened = false;
  readonly #detail: Detail;

  constructor(detail: Detail) {
    this.#detail = detail;
  }

  signature(fn: FunctionDeclaration): string {
    const { name, parameters, returns } = fn;
    const { returnDepth, note } = this.#detail;
    const description = withMarks(this.#clip(fn.description, this.#detail.description), fn);
    const input = this.type(parameters);
    let call = `${name}(${input === "object" || input === "any" ? "{}" : input})`;
    if (returns?.schema) call += `: ${this.#type(returns.schema, returnDepth)}`;
    const result = this.#clip(returns?.description ?? "", note);
    if (result) call += ` // Returns: ${result}`;
    return `// ${description}\n${call}`;
  }

  type(schema: JsonSchema): string {
    return this.#type(schema, this.#detail.depth);
  }

  /** A type, with a comment for its rules and description. */
  #annotated(subschema: Subschema, depth: number): string {
    const type = this.#type(subschema, depth);
    if (typeof subschema === "boolean") return type;
    const schema = foldNull(subschema);
    // A format says in a word what the long pattern that schema libraries put beside it says.
    const { pattern: _, ...withoutPattern } = schema;
    const rules = rulesOf(schema.format ? withoutPattern : schema, (text) =>
      this.#clip(text, this.#detail.rule),
    );
    const note = this.#clip(schema.description ?? schema.title ?? "", this.#detail.note);
    const comment = [rules.join(", "), note].filter(Boolean).join("; ");
    return comment ? `${type} /* ${commentText(comment)} */` : type;
  }

  #type(subschema: Subschema, depth: number): string {
    if (typeof subschema === "boolean") return subschema ? "any" : "never";
    if (depth < 0) return this.#omit();
    const schema = foldNull(subschema);
    const values = valuesOf(schema);
    const own = values
      ? this.#list(values, (value) => this.#value(value))
      : typesOf(schema).map((type) => {
          if (type === "object") return this.#object(schema, depth);
          return type === "array" ? this.#array(schema.items ?? true, depth) : type;
        });
    if (values && schema.nullable && !values.includes(null)) own.push("null");

    const below = (branch: Subschema): string => this.#annotated(branch, depth - 1);
    const anyOf = this.#list(schema.anyOf ?? [], below);
    const oneOf = this.#list(schema.oneOf ?? [], below);
    const allOf = this.#list(schema.allOf ?? [], below);
    // A value must fit every one of `parts`, each of which may be a union.
    const unions = [own, anyOf, oneOf].filter((options) => options.length > 0);
    const parts = [...unions.map((options) => options.join(" | ")), ...allOf];
    if (parts.length < 2) return parts[0] ?? (values ? "never" : "any");
    return parts.map((part) => (part.includes(" | ") ? `(${part})` : part)).join(" & ");
  }

  #value(value: Json): string {
    const text = JSON.stringify(value);
    return text.length > MAX_VALUE_CHARACTERS ? this.#omit() : text;
  }

  #array(items: Subschema, depth: number): string {
    const type = this.#annotated(items, depth - 1);
    return /^\w+$/.test(type) ? `${type}[]` : `Array<${type}>`;
  }

  #object(schema: JsonSchema, depth: number): string {
    const required = new Set(schema.required);
    const properties = [...propertiesOf(schema)];
    const rest = typeof schema.additionalProperties === "object" && schema.additionalProperties;
    if (properties.length === 0 && !rest) return "object";
    if (depth === 0) return `{ ${this.#omit()} }`;

    // Required ones first, so that they are the last to be left out.
    properties.sort(([a], [b]) => Number(required.has(b)) - Number(required.has(a)));
    const fields = this.#list(properties, ([name, property]) => {
      const key = isIdentifier(name) ? name : JSON.stringify(name);
      return `${key}${required.has(name) ? "" : "?"}: ${this.#annotated(property, depth - 1)}`;
    });
    if (rest) fields.push(`[key: string]: ${this.#annotated(rest, depth - 1)}`);
    return `{ ${fields.join(", ")} }`;
  }

  #list<T>(entries: readonly T[], write: (entry: T) => string): string[] {
    const shown = entries.slice(0, this.#detail.entries).map(write);
    const hidden = entries.length - shown.length;
    return hidden > 0 ? [...shown, `${this.#omit()}${hidden} more`] : shown;
  }

  #clip(text: string, characters: number): string {
    const line = oneLine(text, characters);
    if (line.endsWith("…") && line !== oneLine(text)) this.shortened = true;
    return characters === 0 ? "" : line;
  }

  #omit(): string {
    this.shortened = true;
    return "…";
  }
}
