// What OpenAPI's schemas mean beyond JSON Schema, and what real documents get wrong. The API checks
// its requests itself, so a rule that can't be understood is dropped and its operation kept.
import { isObject } from "../base/json.js";
import { isKeyword, KEYWORDS } from "../schema/check-schema.js";
import { type RawSchema, resolveRef } from "../schema/emit-json-schema.js";
import { compiles, UNSUPPORTED_KEYWORDS } from "../schema/schema-reader.js";
import { textOf } from "./document.js";

export const FILE_NOTE = "The id of an attached file.";

/** Keywords that have an older form, which the reader knows. */
const OLDER_FORMS: Record<string, (value: unknown) => boolean> = {
  exclusiveMinimum: (value) => typeof value === "boolean",
  exclusiveMaximum: (value) => typeof value === "boolean",
  items: Array.isArray,
};

/** Ruby's, Python's and Java's spellings, which JavaScript would take for something else. */
const FOREIGN_PATTERN =
  /(?<!\\)\\[AZzhQ]|\[:\w+:\]|\\p\{(Alnum|Digit|Graph|Print|Punct|Space|Is|In)/;

export interface SchemaUse {
  /** Properties that are `readOnly` aren't in requests, and `writeOnly` ones aren't in responses. */
  leaveOut: "readOnly" | "writeOnly";
  /** Whether a binary string stands for an attachment. */
  hasUploads?: boolean;
}

export function adaptSchema(given: RawSchema, document: RawSchema, use: SchemaUse): RawSchema {
  const schema = withoutMalformedKeywords(given);
  if (use.hasUploads && isFile(given)) {
    const description = `${FILE_NOTE} ${textOf(given.description)}`;
    return { type: "string", format: "binary", description, nullable: schema.nullable };
  }
  if (given["x-nullable"] === true) schema.nullable = true;
  if (given.deprecated === true) addNote(schema, "Deprecated.");
  if (typeof schema.pattern === "string" && !isUsablePattern(schema.pattern)) {
    addNote(schema, `Must match ${schema.pattern}`);
    delete schema.pattern;
  }
  leaveOutProperties(schema, document, use.leaveOut);
  restateUnion(schema, document);
  return schema;
}

/** OpenAPI 3.0 says so with `format`, and 3.1 with `contentMediaType`. */
export function isFile({ type, format, contentEncoding, contentMediaType }: RawSchema): boolean {
  if (type === "array" || type === "object") return false;
  if (type === "file" || format === "binary" || contentEncoding === "binary") return true;
  return typeof contentMediaType === "string" && !contentEncoding && !/json/.test(contentMediaType);
}

/** A schema with all that it refers to or is combined with by `keywords`. */
export function partsOf(start: unknown, document: RawSchema, keywords = ["allOf"]): RawSchema[] {
  const parts = new Set([start]);
  for (const part of parts) {
    if (!isObject(part)) continue;
    if (typeof part.$ref === "string") parts.add(resolveRef(document, part.$ref));
    for (const next of keywords.flatMap((keyword) => part[keyword] ?? [])) parts.add(next);
  }
  return [...parts].filter(isObject);
}

export function propertiesOf(schema: RawSchema): [string, unknown][] {
  return Object.entries(isObject(schema.properties) ? schema.properties : {});
}

function withoutMalformedKeywords(given: RawSchema): RawSchema {
  return Object.fromEntries(
    Object.entries(given).filter(([keyword, value]) => {
      if (UNSUPPORTED_KEYWORDS.includes(keyword)) return false;
      if (keyword === "enum" && Array.isArray(value) && value.length === 0) return false;
      return !isKeyword(keyword) || KEYWORDS[keyword].test(value) || OLDER_FORMS[keyword]?.(value);
    }),
  );
}

function isUsablePattern(pattern: string): boolean {
  const hasSlashesAround = /^\/\^.*\/[a-z]*$/s.test(pattern);
  return compiles(pattern) && !hasSlashesAround && !FOREIGN_PATTERN.test(pattern);
}

function addNote(schema: RawSchema, note: string): void {
  schema.description = `${textOf(schema.description)} ${note}`.trim();
}

/** One part of an `allOf` may require a property that another part marks. */
function leaveOutProperties(schema: RawSchema, document: RawSchema, mark: string): void {
  if (!schema.properties && !schema.required && !schema.allOf) return;
  const marked = partsOf(schema, document)
    .flatMap(propertiesOf)
    .filter(([, property]) => partsOf(property, document).some((part) => part[mark] === true))
    .map(([name]) => name);
  if (marked.length === 0) return;

  function without(part: RawSchema): RawSchema {
    const copy = { ...part };
    if (part.properties) {
      const kept = propertiesOf(part).filter(([name]) => !marked.includes(name));
      copy.properties = Object.fromEntries(kept);
    }
    if (Array.isArray(part.required))
      copy.required = part.required.filter((name) => !marked.includes(name));
    return copy;
  }

  Object.assign(schema, without(schema));
  if (Array.isArray(schema.allOf))
    schema.allOf = schema.allOf.map((part) => (isObject(part) ? without(part) : part));
}

/**
 * Documents write `oneOf` for options that overlap, where taking it at its word would refuse every
 * value. So it counts as `anyOf`, and a discriminator tells the options apart.
 */
function restateUnion(schema: RawSchema, document: RawSchema): void {
  if (schema.oneOf && !schema.anyOf) {
    schema.anyOf = schema.oneOf;
    delete schema.oneOf;
  }
  if (!Array.isArray(schema.anyOf)) return;
  const options: RawSchema[] = schema.anyOf;
  const { discriminator } = schema;
  if (options.every(isLabelledConstant) && !schema.enum) {
    schema.enum = options.map((option) => option.const);
    delete schema.anyOf;
    const labelled = options.filter((option) => option.title ?? option.description);
    const labels = labelled.map((one) => `${one.const}: ${one.title ?? one.description}`);
    if (labels.length > 0) addNote(schema, `(${labels.join(", ")})`);
  } else if (isObject(discriminator) && typeof discriminator.propertyName === "string") {
    schema.anyOf = options.map((option) => withDiscriminator(option, discriminator, document));
  }
}

function isLabelledConstant(option: unknown): boolean {
  const keys = isObject(option) ? Object.keys(option) : [];
  const allowed = ["const", "title", "description", "type"];
  return keys.includes("const") && keys.every((key) => allowed.includes(key));
}

/** Adds to an option the values of the discriminating property that choose it, unless it has its own. */
function withDiscriminator(
  option: RawSchema,
  discriminator: RawSchema,
  document: RawSchema,
): RawSchema {
  const ref = option?.$ref;
  if (typeof ref !== "string") return option;
  const name = String(discriminator.propertyName);
  const rules = partsOf(option, document)
    .flatMap(propertiesOf)
    .flatMap(([key, property]) => (key === name ? partsOf(property, document) : []));
  if (rules.some((rule) => "const" in rule || [rule.enum ?? []].flat().length === 1)) return option;

  const schemaName = ref.slice(ref.lastIndexOf("/") + 1);
  const mapped = Object.entries(Object(discriminator.mapping))
    .filter(([, target]) => target === ref || target === schemaName)
    .map(([value]) => value);
  // A schema's name is only the default value, which an `enum` without it rules out.
  if (mapped.length === 0 && rules.some((rule) => rule.enum)) return option;
  const values = mapped.length > 0 ? mapped : [schemaName];
  return { ...option, properties: { [name]: { enum: values } }, required: [name] };
}
