import { isObject } from "../../base/json.js";
import type { Untyped } from "../../functions/agent-function.js";
import { type CompiledFunction, compileFunction } from "../../functions/compile-function.js";
import { badDeclaration } from "../../schema/check-schema.js";
import { type AiSdkTool, compileAiSdkTool } from "./ai-sdk-tool.js";
import { BUILT_IN_NAMES } from "./built-in-tools.js";
import type { ServerTool, ToolSource } from "./server-tools.js";

type AnyTool = AiSdkTool | Omit<ServerTool<Untyped>, "name">;

/** A list, or a record by name as the AI SDK has it. A record may hold tools of both kinds. */
export type ToolsOption = readonly ServerTool<Untyped>[] | Readonly<Record<string, AnyTool>>;

// `forUser` gives a new list each time, but usually of the same tools.
const compiled = new WeakMap<object, CompiledFunction>();

/** The tools in the server's options, or in a user's. Throws at once for a bad one. */
export function configuredTools(tools: ToolsOption): ToolSource {
  const names = new Set(BUILT_IN_NAMES);
  const functions = byName(tools).map(([name, tool]) => {
    if (names.has(name)) throw badDeclaration(name, "another server tool has this name.");
    names.add(name);
    const known = compiled.get(tool);
    const fn = known && known.declaration.name === name ? known : compile(name, tool);
    compiled.set(tool, fn);
    return fn;
  });
  const list = { groups: [], functions };
  return { list: async () => list };
}

function byName(tools: ToolsOption): [string, AnyTool][] {
  const entries = Object.entries(tools);
  for (const [key, tool] of entries) {
    if (!isObject(tool)) throw new TypeError(`tools[${JSON.stringify(key)}] isn't a tool.`);
    if (Array.isArray(tools) && isAiSdkTool(tool))
      throw new TypeError("AI SDK tools have no names, so give them in an object: { name: tool }.");
  }
  return Array.isArray(tools) ? tools.map((tool) => [tool.name, tool]) : entries;
}

function compile(name: string, tool: AnyTool): CompiledFunction {
  if ("render" in tool && tool.render !== undefined) {
    throw badDeclaration(
      name,
      "a server tool can't have `render`, since cards are drawn in the page. Move it to client.registerRenderer(name, render), or to useAgentRenderer in React or Vue.",
    );
  }
  if (isAiSdkTool(tool)) return compileAiSdkTool(name, tool);
  const own = tool as ServerTool<Untyped>;
  return compileFunction(own.name === name ? own : { ...own, name });
}

function isAiSdkTool(tool: object): tool is AiSdkTool {
  return "inputSchema" in tool && !("handler" in tool);
}
