import type { CallToolResult } from "@modelcontextprotocol/client";
import { z } from "zod";
import { shorten } from "../../base/text.js";
import { toError } from "../../base/to-error.js";
import { type CompiledFunction, compileFunction } from "../../functions/compile-function.js";
import { DECLARATION_LIMITS } from "../../protocol/limits.js";
import { convertSchema } from "../../schema/convert-schema.js";
import { sha256 } from "../base/hash.js";
import type { Logger } from "../base/logger.js";
import type { ServerTool, ToolList } from "../tools/server-tools.js";
import type { User } from "../turn/turn.js";
import type { ToolCall } from "./connection.js";
import type { McpServerOptions } from "./options.js";
import { toValue } from "./to-value.js";

const MOST_TOOLS = 2_000;

const named = z.looseObject({ name: z.string().min(1) });

const listedTool = z.object({
  title: z.string().nullish(),
  description: z.string().nullish(),
  inputSchema: z.record(z.string(), z.unknown()),
  annotations: z.object({ readOnlyHint: z.boolean().nullish() }).nullish(),
});

export interface McpServer {
  name: string;
  options: McpServerOptions;
  logger: Logger;
  call(user: User | undefined, call: ToolCall): Promise<CallToolResult>;
}

const listedNames = new WeakMap<CompiledFunction, string>();

/** The server's own name for one of its tools, which may have had to change for the model. */
export function listedNameOf(fn: CompiledFunction): string | undefined {
  return listedNames.get(fn);
}

/** A server's tools as one group. One that can't be used is logged and left out. */
export function toToolList(listed: unknown[], server: McpServer): ToolList {
  const { name: group, options, logger } = server;
  const offered = new Map(
    listed
      .flatMap((tool) => named.safeParse(tool).data ?? [])
      .filter(({ name }) => options.tools?.includes(name) ?? true)
      .map((tool) => [tool.name, tool]),
  );
  const leaveOut = (tool: string, reason: string): [] => {
    logger.warn({ server: group, tool: shorten(tool, 200), reason }, "left out an MCP tool");
    return [];
  };
  for (const name of options.tools ?? []) {
    if (!offered.has(name)) leaveOut(name, "the server doesn't list it");
  }

  const names = legalNames([...offered.keys()]);
  const functions = [...offered].flatMap(([name, tool], index): CompiledFunction[] => {
    if (index >= MOST_TOOLS) return leaveOut(name, `the server has over ${MOST_TOOLS} tools`);
    try {
      const definition = toTool(name, listedTool.parse(tool), server);
      const fn = compileFunction({ ...definition, name: names.get(name) as string }, group);
      listedNames.set(fn, name);
      return [fn];
    } catch (error) {
      return leaveOut(name, shorten(toError(error).message, 500));
    }
  });
  const description = shorten(options.description ?? "", DECLARATION_LIMITS.description);
  return { groups: functions.length > 0 ? [{ name: group, description }] : [], functions };
}

/**
 * Maps the server's names to ones that a function may have. Where two would become the same, each
 * that had to change also gets a hash of its old name, so the result doesn't depend on their order.
 */
function legalNames(names: string[]): Map<string, string> {
  const clean = (name: string): string => name.replace(/[^\w-]/g, "_").slice(0, 50);
  const counts = new Map<string, number>();
  for (const name of names.map(clean)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map(
    names.map((name) => {
      const plain = clean(name);
      const isFree = plain === name || counts.get(plain) === 1;
      return [name, isFree ? plain : `${plain.slice(0, 41)}_${sha256(name).slice(0, 8)}`];
    }),
  );
}

function toTool(name: string, tool: z.infer<typeof listedTool>, server: McpServer): ServerTool {
  const { requiresApproval, trustReadOnlyHint } = server.options;
  const { inputSchema } = tool;
  const readOnlyHint = tool.annotations?.readOnlyHint === true;
  return {
    name,
    description: tool.description || tool.title || name,
    parameters: convertSchema({ type: "object", ...inputSchema }, { isForgiving: true }),
    readOnly: trustReadOnlyHint && readOnlyHint,
    requiresApproval:
      typeof requiresApproval === "function"
        ? requiresApproval({ name, readOnlyHint })
        : requiresApproval,
    handler: async (args, onProgress, { user, signal }) =>
      toValue(await server.call(user, { name, arguments: args, inputSchema, signal, onProgress })),
  };
}
