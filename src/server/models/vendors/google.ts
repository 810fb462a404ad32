import type { JsonSchema, SchemaType } from "../../../protocol/catalog.js";
import type { CallOptions } from "../ai-sdk/connect-ai-sdk.js";
import { genericDialect } from "../ai-sdk/dialect.js";
import { describeKeyword, PORTABLE_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { readVariable, type Vendor, withVersion } from "./vendor.js";

/**
 * A stale call goes back without its signature. The adapter then sends the placeholder that Google
 * documents for such a history.
 */
export const google: Vendor = {
  name: "google",
  keyVariables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"],
  providers: /^google\.(generative-ai|vertex\.chat)$/,

  dialect: {
    tool(tool) {
      const simplified = simplifyTool(tool, PORTABLE_SCHEMA);
      return { ...simplified, parameters: toOpenApiSubset(simplified.parameters) };
    },
  },

  contextWindow: (model) => (model.includes("gemini") ? 1_000_000 : undefined),

  async load(name, apiKey) {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    const host =
      readVariable("GOOGLE_GEMINI_BASE_URL") ?? "https://generativelanguage.googleapis.com";
    const baseURL = withVersion(host, "v1beta");
    function doStream(options: CallOptions): PromiseLike<{ stream: unknown }> {
      const fetch = fetchWithJsonSchemas(options.tools);
      const tools = options.tools.map((tool) => ({ ...tool, inputSchema: {} }));
      const model = createGoogleGenerativeAI({ apiKey, baseURL, fetch })(name);
      return model.doStream({ ...options, tools } as never);
    }
    return { model: { doStream }, dialect: genericDialect };
  },
};

/**
 * The adapter declares functions with `parameters`, which can't describe an object with free keys,
 * such as a record or the arguments of `call_function`. This sends `parametersJsonSchema` instead.
 */
function fetchWithJsonSchemas(tools: CallOptions["tools"]): typeof fetch {
  const functionDeclarations = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parametersJsonSchema: inputSchema,
  }));
  return (url, init) => {
    const body = JSON.parse(String(init?.body));
    if (body.tools) body.tools = [{ functionDeclarations }];
    return fetch(url, { ...init, body: JSON.stringify(body) });
  };
}

/**
 * For a model object that the app made, whose requests we can't reach. In `parameters` a schema has
 * one type, only that type's keywords, and only strings in an enum.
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
