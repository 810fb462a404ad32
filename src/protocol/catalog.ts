import type { Json } from "../base/json.js";

export type SchemaType = "string" | "number" | "integer" | "boolean" | "array" | "object" | "null";

/** The JSON Schema keywords that a declaration may use. */
export interface JsonSchema {
  type?: SchemaType | readonly SchemaType[];
  description?: string;
  title?: string;
  enum?: readonly Json[];
  const?: Json;
  default?: Json;
  nullable?: boolean;
  properties?: Record<string, Subschema>;
  required?: readonly string[];
  additionalProperties?: Subschema;
  items?: Subschema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  anyOf?: readonly Subschema[];
  oneOf?: readonly Subschema[];
  allOf?: readonly Subschema[];
}

export type Subschema = JsonSchema | boolean;

/**
 * Example values for the docs, by their place in a schema: `""` is the root, and
 * `"/properties/lines/items"` or `"/properties/id/anyOf/0"` are below it.
 */
export type Examples = Record<string, Json>;

/** What the server and the model know of a function. */
export interface FunctionDeclaration {
  /** `addToCart` for a flat function, `order.create` for a grouped one. */
  name: string;
  description: string;
  parameters: JsonSchema;
  examples?: Examples;
  returns?: { description?: string; schema?: JsonSchema; examples?: Examples };
  readOnly?: boolean;
  /** Tells the model that a person is asked before each call. Whoever runs the call enforces it. */
  requiresApproval?: boolean;
  /** Set by the server on its own tools, which scripts can't call. */
  server?: boolean;
}

export interface AppDeclaration {
  name: string;
  description?: string;
  persona?: string;
}

export interface GroupDeclaration {
  name: string;
  description: string;
}

/** A Markdown workflow, which the model reads at `/scenarios/<file>`. */
export interface Scenario {
  file: string;
  name?: string;
  description?: string;
  content: string;
}

/** Everything that a page offers at one moment. Never changed once made. */
export interface Catalog {
  apps: AppDeclaration[];
  groups: GroupDeclaration[];
  functions: FunctionDeclaration[];
  scenarios: Scenario[];
  /** Whether the page runs scripts. */
  scripts: boolean;
  /** Set if the page shows the model's questions. */
  askUser?: boolean;
}

/** The entries of a list from one place up to, but not including, another. */
export type Range = [from: number, to: number];

/** A catalog in which ranges stand for the entries that it shares with the one whose key is `base`. */
export interface CatalogChange extends Omit<Catalog, "functions" | "scenarios"> {
  base: string;
  functions: (FunctionDeclaration | Range)[];
  scenarios: (Scenario | Range)[];
}

/** The group in a function's path, or undefined for a flat function. */
export function groupOf(name: string): string | undefined {
  const dot = name.indexOf(".");
  return dot < 0 ? undefined : name.slice(0, dot);
}
