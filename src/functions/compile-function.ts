import { isObject, type Json } from "../base/json.js";
import { toError } from "../base/to-error.js";
import type { Examples, FunctionDeclaration, JsonSchema, Subschema } from "../protocol/catalog.js";
import { checkDeclaration, checkName } from "../schema/check-declaration.js";
import { badDeclaration, mapSubschemas } from "../schema/check-schema.js";
import { compilePattern } from "../schema/compile-pattern.js";
import { emitJsonSchema, type RawSchema } from "../schema/emit-json-schema.js";
import { type SimpleSchema, simplifySchema } from "../schema/simplify-schema.js";
import type {
  AgentFunction,
  CallContext,
  ParameterDef,
  ReturnDef,
  Untyped,
} from "./agent-function.js";

export type AnyFunction = AgentFunction<Untyped, Untyped, Untyped>;

export interface CompiledFunction {
  declaration: FunctionDeclaration;
  definition: AnyFunction;
  /** What its `zodSchema` emitted, which shows where dates are expected. */
  emitted?: RawSchema;
  /** For an AI SDK tool, which may need approval for only some of its calls. */
  needsApprovalFor?(params: unknown, context: CallContext): Promise<boolean>;
}

/** Checks a function as its author wrote it, and derives what the model gets to see. */
export function compileFunction(fn: AnyFunction, group?: string): CompiledFunction {
  checkName("function", fn.name);
  const name = group ? `${group}.${fn.name}` : fn.name;

  /** Runs `work`, and puts the function's name in any error that it throws. */
  function attributed<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw badDeclaration(name, toError(error).message);
    }
  }

  if (typeof fn.handler !== "function") throw badDeclaration(name, "it needs a handler.");
  if (fn.undo && typeof fn.undo !== "function")
    throw badDeclaration(name, "undo must be a function.");
  const emitted = attributed(() => fn.zodSchema && emitJsonSchema(fn.zodSchema, "input"));
  const parameters = attributed(() =>
    emitted ? withObjectRoot(simplifySchema(emitted)) : plainParameters(fn),
  );
  const declaration = checkDeclaration({
    name,
    description: fn.description,
    parameters: parameters.schema,
    examples: parameters.examples,
    returns: attributed(() => fn.returns && describeReturns(fn.returns)),
    readOnly: fn.readOnly === true,
    requiresApproval: Boolean(fn.requiresApproval || fn.confirm),
  });
  // A typed schema runs its own patterns. Without one, we run those of the declaration.
  if (!fn.zodSchema) attributed(() => checkPatterns(declaration.parameters));
  return { declaration, definition: fn, emitted };
}

function plainParameters({ parameters = { type: "object" } }: AnyFunction): SimpleSchema {
  if ("~standard" in Object(parameters))
    throw new Error("pass a typed schema as zodSchema, not as parameters.");
  if (!Array.isArray(parameters)) return { schema: parameters as JsonSchema };

  const list: ParameterDef[] = parameters;
  const examples: Examples = {};
  // Only OpenAPI's own annotations are taken out. Any other keyword is refused, as it wouldn't be enforced.
  const fromOpenApi = (schema: Subschema, place: string): Subschema => {
    if (!isObject(schema)) return schema;
    const { example, deprecated, readOnly, writeOnly, ...own } = schema;
    if (example !== undefined) examples[place] = example as Json;
    return mapSubschemas(own, (sub, below) => fromOpenApi(sub, place + below));
  };
  const properties = list.map(({ name, schema, description }) => {
    if (typeof name !== "string") throw new Error("each entry of parameters needs a name.");
    return [
      name,
      fromOpenApi({ ...schema, ...(description && { description }) }, `/properties/${name}`),
    ];
  });
  const required = list.filter((parameter) => parameter.required).map(({ name }) => name);
  return {
    schema: { type: "object", properties: Object.fromEntries(properties), required },
    examples,
  };
}

/** A union or intersection of objects takes an object, though libraries don't say so at the root. */
function withObjectRoot(simple: SimpleSchema): SimpleSchema {
  if (takesOnlyObjects(simple.schema)) simple.schema.type = "object";
  return simple;
}

function takesOnlyObjects(schema: Subschema): boolean {
  if (typeof schema === "boolean") return false;
  if (schema.type === "object") return true;
  const parts = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  return parts?.every(takesOnlyObjects) ?? false;
}

function describeReturns(returns: ReturnDef): FunctionDeclaration["returns"] {
  const raw = returns.zodSchema ? emitJsonSchema(returns.zodSchema, "output") : returns.schema;
  const simple = raw && simplifySchema(raw as RawSchema);
  return { ...simple, description: returns.description ?? simple?.schema.description };
}

/** A pattern that doesn't compile would otherwise fail every call. */
function checkPatterns(schema: Subschema): Subschema {
  if (typeof schema !== "object") return schema;
  if (schema.pattern !== undefined) compilePattern(schema.pattern);
  return mapSubschemas(schema, checkPatterns);
}
