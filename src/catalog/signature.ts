import type { Json } from "../base/json.js";
import type { FunctionDeclaration, JsonSchema, Subschema } from "../protocol/catalog.js";
import { docPath } from "./doc-path.js";
import { guessTokens } from "./guess-tokens.js";
import { commentText, oneLine } from "./markdown.js";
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

/** How much a signature says: characters of each kind of text, entries of a list, and levels. */
interface Detail {
  description: number;
  note: number;
  rule: number;
  entries: number;
  depth: number;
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
  const notice = `\n// Shortened. In full: ${docPath(fn.name)}`;
  for (const detail of DETAILS) {
    const writer = new SignatureWriter(detail);
    const text = writer.write(fn) + (writer.shortened ? notice : "");
    if (text.length <= MAX_CHARACTERS && guessTokens(text) <= MAX_TOKENS) return text;
  }
  return `// ${oneLine(fn.description, 60)}\n${fn.name}(…)${notice}`;
}

class SignatureWriter {
  shortened = false;
  readonly #detail: Detail;

  constructor(detail: Detail) {
    this.#detail = detail;
  }

  write({ name, description, parameters, returns }: FunctionDeclaration): string {
    const { depth, returnDepth, note } = this.#detail;
    const input = this.#type(parameters, depth);
    const lines = [
      `// ${this.#clip(description, this.#detail.description)}`,
      `${name}(${input === "object" || input === "any" ? "{}" : input})`,
    ];
    if (returns?.schema) lines[1] += `: ${this.#type(returns.schema, returnDepth)}`;
    const result = this.#clip(returns?.description ?? "", note);
    if (result) lines[1] += ` // Returns: ${result}`;
    return lines.join("\n");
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
    const unions = [schema.anyOf, schema.oneOf].map((union) => this.#list(union ?? [], below));
    const parts = [own, ...unions, ...this.#list(schema.allOf ?? [], below).map((one) => [one])]
      .filter((options) => options.length > 0)
      .map((options) => options.join(" | "));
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
