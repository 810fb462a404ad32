import type { JsonSchema, SchemaType } from "../../../protocol/catalog.js";
import type { CallOptions } from "../ai-sdk/connect-ai-sdk.js";
import type { Dialect } from "../ai-sdk/dialect.js";
import { FULL_SIGHT } from "../file-content.js";
import { describeKeyword, PORTABLE_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { readVariable, type Vendor, withVersion } from "./vendor.js";

// Neither dialect returns a stale call's signature. The adapter then sends the placeholder that
// Google documents for such a history.

const jsonSchemaDialect: Dialect = {
  tool: (tool) => simplifyTool(tool, PORTABLE_SCHEMA),
  takesFilesInResults: true,
};

const openApiDialect: Dialect = {
  takesFilesInResults: true,
  tool(tool) {
    const simplified = simplifyTool(tool, PORTABLE_SCHEMA);
    return { ...simplified, parameters: toOpenApiSubset(simplified.parameters) };
  },
};

const REASONS = /gemini-(?!1\.|2\.0)/;

const reasoningOptions = { google: { thinkingConfig: { includeThoughts: true } } };

export const google: Vendor = {
  name: "google",
  keyVariables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"],
  recognizes: ({ provider }) => /^google\.(generative-ai|vertex\.chat)$/.test(provider),
  // AI SDK 7's package sends JSON Schema as it is, since @ai-sdk/google 4.0.70.
  dialectFor: ({ specificationVersion }) =>
    specificationVersion === "v3" ? openApiDialect : jsonSchemaDialect,
  sight: { types: FULL_SIGHT.types.filter((type) => type !== "image/gif") },
  contextWindow: (name) => (name.includes("gemini") ? 1_000_000 : undefined),
  reasons: (name) => REASONS.test(name),

  async load(name, apiKey) {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    const host =
      readVariable("GOOGLE_GEMINI_BASE_URL") ?? "https://generativelanguage.googleapis.com";
    const baseURL = withVersion(host, "v1beta");
    return {
      dialect: REASONS.test(name) ? { ...jsonSchemaDialect, reasoningOptions } : jsonSchemaDialect,
      create: (send) => ({
        doStream(options: CallOptions): PromiseLike<{ stream: unknown }> {
          const fetch = withJsonSchemas(send, options.tools);
          const tools = options.tools.map((tool) => ({ ...tool, inputSchema: {} }));
          const model = createGoogleGenerativeAI({ apiKey, baseURL, fetch })(name);
          return model.doStream({ ...options, tools } as never);
        },
      }),
    };
  },
};

/**
 * The adapter declares functions with `parameters`, which can't describe an object with free keys,
 * such as a record or the arguments of `call_function`. This sends `parametersJsonSchema` instead.
 */
function withJsonSchemas(send: typeof fetch, tools: CallOptions["tools"]): typeof fetch {
  const functionDeclarations = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
  return (url, init) => {
    const body = JSON.parse(String(init?.body));
    if (body.tools) body.tools = [{ functionDeclarations }];
    return send(url, { ...init, body: JSON.stringify(body) });
  };
}

/**
 * For an app's own AI SDK 6 model object, whose requests we can't rewrite. In `parameters` a schema
 * has one type, only that type's keywords, and only strings in an enum.
 */
function toOpenApiSubset(schema: JsonSchema): JsonSchema {
  const types = [schema.type ?? []].flat();
  const notes = [schema.description];
  const listsStrings = schema.enum?.every((value) => typeof value === "string" && value !== "");
  if (schema.enum && !listsStrings) notes.push(describeKeyword("enum", schema.enum));
  if (typeof schema.additionalProperties === "object") {
    notes.push(describeKeyword("additionalProperties", schema.additionalProperties));
  }

  function ofType(type: SchemaType): JsonSchema {
    if (type === "string" && listsStrings) return { type, enum: schema.enum };
    if (type === "array") return { type, items: toOpenApiSubset(schema.items as JsonSchema) };
    if (type !== "object") return { type };
    const properties = Object.entries(schema.properties ?? {}).map(([name, property]) => [
      name,
      toOpenApiSubset(property as JsonSchema),
    ]);
    return { type, properties: Object.fromEntries(properties), required: schema.required };
  }

  const branches =
    (schema.anyOf as JsonSchema[] | undefined)?.map(toOpenApiSubset) ?? types.map(ofType);
  const [only] = branches.length === 1 ? branches : [];
  const description = [...notes, only?.description].filter(Boolean).join(" ");
  return { ...(only ?? { anyOf: branches }), description };
}
