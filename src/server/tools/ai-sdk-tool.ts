// Makes a server tool of what the AI SDK's `tool()` returns. Only its shape is relied on.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { isObject } from "../../base/json.js";
import { toError } from "../../base/to-error.js";
import type { CallContext, Untyped } from "../../functions/agent-function.js";
import { type CompiledFunction, compileFunction } from "../../functions/compile-function.js";
import { badDeclaration } from "../../schema/check-schema.js";
import { convertSchema } from "../../schema/convert-schema.js";
import type { RawSchema } from "../../schema/emit-json-schema.js";
import type { ServerTool } from "./server-tools.js";

export interface AiSdkTool {
  description?: string;
  title?: string;
  inputSchema: unknown;
  needsApproval?: boolean | ((input: Untyped, options: Untyped) => boolean | PromiseLike<boolean>);
  execute?(input: Untyped, options: Untyped): unknown;
  toModelOutput?(options: Untyped): unknown;
}

/** What the SDK's `jsonSchema()` and `zodSchema()` return. */
interface SdkSchema {
  jsonSchema: RawSchema;
  validate?(
    value: unknown,
  ): Promise<{ success: true; value: unknown } | { success: false; error: Error }>;
}

type ContentPart = { text?: string; data?: string; mediaType?: string; filename?: string };

type ModelOutput =
  | { type: "text" | "json" | "error-text" | "error-json"; value: unknown }
  | { type: "execution-denied"; reason?: string }
  | { type: "content"; value: ContentPart[] };

/** Throws for a tool that can't run here. */
export function compileAiSdkTool(name: string, tool: AiSdkTool): CompiledFunction {
  const { needsApproval } = tool;
  if (typeof tool.execute !== "function") {
    throw badDeclaration(
      name,
      "an AI SDK tool needs execute. Register what runs in the browser as a function there.",
    );
  }
  const definition: ServerTool<Untyped> = {
    name,
    description: tool.description || tool.title || name,
    ...toSchema(name, tool.inputSchema),
    requiresApproval: typeof needsApproval !== "function" && Boolean(needsApproval),
    async handler(input, onProgress, context) {
      const returned = tool.execute?.(input, executionOptions(context));
      if (!(Symbol.asyncIterator in Object(returned))) return returned;
      let last: unknown;
      for await (last of returned as AsyncIterable<unknown>) {
        context.signal.throwIfAborted();
        // It restarts the call's timer, and claims no percentage.
        onProgress(Number.NaN);
      }
      return last;
    },
    toModelOutput:
      tool.toModelOutput &&
      (async (output, { params: input, invocationId: toolCallId }) =>
        toValue((await tool.toModelOutput?.({ toolCallId, input, output })) as ModelOutput)),
  };
  const fn = compileFunction(definition);
  if (typeof needsApproval !== "function") return fn;
  return {
    ...fn,
    needsApprovalFor: async (input, context) =>
      Boolean(await needsApproval(input, executionOptions(context))),
  };
}

/** The history isn't loaded for a call, so `messages` is empty. */
function executionOptions(context: CallContext): object {
  return {
    toolCallId: context.invocationId,
    abortSignal: context.signal,
    messages: [],
    experimental_context: context,
  };
}

function toSchema(
  name: string,
  given: unknown,
): Pick<ServerTool<unknown>, "zodSchema" | "parameters"> {
  if ("~standard" in Object(given)) {
    const schema = given as StandardSchemaV1;
    if ("jsonSchema" in schema["~standard"]) return { zodSchema: schema };
    throw badDeclaration(
      name,
      'its inputSchema can\'t emit JSON Schema. Use Zod 4.2 or later, or wrap it in zodSchema() from "ai".',
    );
  }
  const schema: SdkSchema | undefined = typeof given === "function" ? given() : given;
  if (!isObject(schema?.jsonSchema) || "then" in schema.jsonSchema) {
    throw badDeclaration(
      name,
      "its inputSchema must be a typed schema, or jsonSchema() of an object that is there at once.",
    );
  }
  if (schema.validate) return { zodSchema: toStandardSchema(schema) };
  try {
    return { parameters: convertSchema({ type: "object", ...schema.jsonSchema }) };
  } catch (error) {
    throw badDeclaration(name, toError(error).message);
  }
}

function toStandardSchema({
  jsonSchema,
  validate,
}: SdkSchema): StandardSchemaV1 & StandardJSONSchemaV1 {
  return {
    "~standard": {
      version: 1,
      vendor: "ai",
      jsonSchema: { input: () => jsonSchema, output: () => jsonSchema },
      async validate(value) {
        const result = await validate?.(value);
        if (result?.success) return { value: result.value };
        return { issues: [{ message: result?.error.message ?? "are invalid" }] };
      },
    },
  };
}

function toValue(output: ModelOutput): unknown {
  if (output.type === "content") return output.value.map(toContent);
  if (output.type === "execution-denied") return { denied: output.reason ?? true };
  return output.type.startsWith("error-") ? { error: output.value } : output.value;
}

/** A link or a provider's file id reaches the model as it is written. */
function toContent(part: ContentPart): unknown {
  const { text, data, mediaType: type, filename = "file" } = part;
  if (data === undefined) return text ?? part;
  return new File([Buffer.from(data, "base64")], filename, { type });
}
