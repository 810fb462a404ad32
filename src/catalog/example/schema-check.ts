import { isObject, type Json, type JsonObject } from "../../base/json.js";
import type { JsonSchema, Subschema } from "../../protocol/catalog.js";
import { canonical, findProblems } from "../../schema/find-problems.js";
import { type Allowance, Undecided } from "./allowance.js";
import { PatternSyntax } from "./pattern-syntax.js";

/**
 * Validation with bounded work. The validator that checks real calls would hand patterns to the
 * regular expression engine, so it gets only the keywords that look at one value.
 */
export class SchemaCheck {
  readonly allowance: Allowance;
  readonly #patterns = new Map<string, PatternSyntax>();

  constructor(allowance: Allowance) {
    this.allowance = allowance;
  }

  /** True only when `value` is certain to pass every schema. */
  passes(value: Json, schemas: Subschema[]): boolean {
    try {
      return schemas.every((schema) => this.#fits(value, schema));
    } catch (error) {
      if (error instanceof Undecided) return false;
      throw error;
    }
  }

  pattern(source: string): PatternSyntax {
    const syntax = this.#patterns.get(source) ?? new PatternSyntax(source, this.allowance);
    this.#patterns.set(source, syntax);
    return syntax;
  }

  #fits(value: Json, schema: Subschema): boolean {
    this.allowance.spend(10);
    if (typeof schema === "boolean") return schema;
    if (value === null && schema.nullable) return true;
    const fits = (branch: Subschema): boolean => this.#fits(value, branch);
    return (
      this.#isListed(value, schema) &&
      this.#fitsBounds(value, schema) &&
      (typeof value !== "string" ||
        !schema.pattern ||
        this.pattern(schema.pattern).allows(value)) &&
      (!Array.isArray(value) || this.#fitsArray(value, schema)) &&
      (!isObject(value) || this.#fitsObject(value, schema)) &&
      (schema.allOf?.every(fits) ?? true) &&
      (schema.anyOf?.some(fits) ?? true) &&
      (!schema.oneOf || schema.oneOf.filter(fits).length === 1)
    );
  }

  #isListed(value: Json, schema: JsonSchema): boolean {
    const equals = (other: Json): boolean => this.#equal(value, other);
    if (schema.const !== undefined && !equals(schema.const)) return false;
    return schema.enum?.some(equals) ?? true;
  }

  #equal(a: Json, b: Json): boolean {
    const composite = typeof a === "object" && typeof b === "object";
    this.allowance.spend(composite ? JSON.stringify([a, b]).length : 1);
    return composite ? canonical(a) === canonical(b) : a === b;
  }

  #fitsBounds(value: Json, schema: JsonSchema): boolean {
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
    const { type, format, minLength, maxLength, minItems, maxItems } = schema;
    if (typeof value === "string") this.allowance.spend(value.length);
    const problems = findProblems(value, {
      ...{ type, format, minLength, maxLength, minItems, maxItems },
      ...{ minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf },
    });
    return problems.length === 0;
  }

  #fitsArray(value: Json[], { items = true, uniqueItems }: JsonSchema): boolean {
    if (!value.every((item) => this.#fits(item, items))) return false;
    const isFirst = (item: Json, index: number): boolean =>
      value.findIndex((other) => this.#equal(item, other)) === index;
    return !uniqueItems || value.every(isFirst);
  }

  #fitsObject(value: JsonObject, schema: JsonSchema): boolean {
    const { required = [] } = schema;
    const entries = Object.entries(value);
    this.allowance.spend(required.length + entries.length);
    return (
      required.every((name) => Object.hasOwn(value, name)) &&
      entries.every(([name, item]) => this.#fits(item, propertySchema(schema, name)))
    );
  }
}

export function propertySchema(schema: JsonSchema, name: string): Subschema {
  const { properties = {}, additionalProperties = true } = schema;
  return (Object.hasOwn(properties, name) ? properties[name] : undefined) ?? additionalProperties;
}
