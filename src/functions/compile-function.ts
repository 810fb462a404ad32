import type { FunctionDeclaration, JsonSchema, Subschema } from "../protocol/catalog.js";
import { checkDeclaration, checkName } from "../protocol/check-declaration.js";
import { badDeclaration, mapSubschemas } from "../protocol/check-schema.js";
import { toError } from "../protocol/errors.js";
import type { AgentFunction, ParameterDef, ReturnDef, Untyped } from "./agent-function.js";
import { emitJsonSchema, type RawSchema } from "./emit-json-schema.js";
import { type SimpleSchema, simplifySchema } from "./simplify-schema.js";

export type AnyFunction = AgentFunction<Untyped, Untyped, Untyped>;

export interface CompiledFunction {
  declaration: FunctionDeclaration;
  definition: AnyFunction;
  /** With a `zodSchema`, what that emitted. Otherwise the schema that arguments must pass. */
  schema: RawSchema;
}

/** Checks a function as its author wrote it, and derives what the model gets to see. */
export function compileFunction(fn: AnyFunction, group?: string): CompiledFunction {
  checkName("function", fn.name);
  const name = group ? `${group}.${fn.name}` : fn.name;

  function attributed<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw badDeclaration(name, toError(error).message);
    }
  }

  if (typeof fn.handler !== "function") throw badDeclaration(name, "it needs a handler.");
  const raw = attributed(() => derivedSchema(fn));
  const simple = raw && attributed(() => withObjectRoot(simplifySchema(raw)));
  const declaration = checkDeclaration({
    name,
    description: fn.description,
    parameters: simple?.schema ?? fn.parameters ?? { type: "object" },
    examples: simple?.examples,
    returns: attributed(() => fn.returns && describeReturns(fn.returns)),
    readOnly: fn.readOnly === true,
  });
  const schema =
    raw && fn.zodSchema ? raw : attributed(() => forValidator(raw ?? declaration.parameters));
  return { declaration, definition: fn, schema: schema as RawSchema };
}

/** The schema of a function that doesn't give one in a declaration's own keywords. */
function derivedSchema({ zodSchema, parameters }: AnyFunction): RawSchema | undefined {
  if (zodSchema) return emitJsonSchema(zodSchema, "input");
  if (parameters && "~standard" in Object(parameters)) {
    throw new Error("pass a typed schema as zodSchema, not as parameters.");
  }
  if (!Array.isArray(parameters)) return undefined;
  const list: ParameterDef[] = parameters;
  if (list.some((parameter) => typeof parameter?.name !== "string")) {
    throw new Error("each entry of parameters needs a name.");
  }
  return {
    type: "object",
    properties: Object.fromEntries(
      list.map(({ name, schema, description }) => [
        name,
        { ...schema, ...(description && { description }) },
      ]),
    ),
    required: list.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** A union or intersection of objects takes an object, though libraries don't say so at the root. */
function withObjectRoot(simple: SimpleSchema): SimpleSchema {
  const isObjectSchema = (schema: Subschema): boolean =>
    typeof schema === "object" &&
    (schema.type === "object" ||
      !!(schema.anyOf ?? schema.oneOf ?? schema.allOf)?.every(isObjectSchema));
  if (isObjectSchema(simple.schema)) simple.schema.type = "object";
  return simple;
}

function describeReturns(returns: ReturnDef): FunctionDeclaration["returns"] {
  const raw = returns.zodSchema ? emitJsonSchema(returns.zodSchema, "output") : returns.schema;
  const simple = raw && simplifySchema(raw as RawSchema);
  return { ...simple, description: returns.description ?? simple?.schema.description };
}

/** Turns OpenAPI's spellings into JSON Schema, and makes each pattern compile or throws. */
function forValidator(schema: Subschema): Subschema {
  if (typeof schema !== "object") return schema;
  const { nullable, ...own } = Array.isArray(schema.items)
    ? { ...schema }
    : mapSubschemas(schema, forValidator);
  if (own.pattern !== undefined) own.pattern = unicodePattern(own.pattern);
  if ((own.exclusiveMinimum as unknown) === true) own.exclusiveMinimum = own.minimum;
  if ((own.exclusiveMaximum as unknown) === true) own.exclusiveMaximum = own.maximum;
  if ((own.exclusiveMinimum as unknown) === false) delete own.exclusiveMinimum;
  if ((own.exclusiveMaximum as unknown) === false) delete own.exclusiveMaximum;
  return nullable ? ({ anyOf: [own, { type: "null" }] } satisfies JsonSchema) : own;
}

/** The validator compiles with the `u` flag, which refuses everyday spellings like `\_` and `[\w-.]`. */
function unicodePattern(pattern: string): string {
  const escaped = pattern.replace(/\\([dsw]-|.)/gis, (whole, next: string) => {
    if (next.length === 2) return `\\${next[0]}\\x2d`;
    return /[^a-z\d]/i.test(next) ? `\\u{${next.charCodeAt(0).toString(16)}}` : whole;
  });
  return new RegExp(escaped, "u").source;
}
