import type { Untyped } from "../../functions/agent-function.js";
import { type CompiledFunction, compileFunction } from "../../functions/compile-function.js";
import { badDeclaration } from "../../schema/check-schema.js";
import { BUILT_IN_NAMES } from "./built-in-tools.js";
import type { ServerTool, ToolSource } from "./server-tools.js";

export type ToolsOption = readonly ServerTool<Untyped>[];

// `forUser` gives a new list each time, but usually of the same tools.
const compiled = new WeakMap<object, CompiledFunction>();

/** The tools in the server's options, or in a user's. Throws at once for a bad one. */
export function configuredTools(tools: ToolsOption): ToolSource {
  const names = new Set(BUILT_IN_NAMES);
  const functions = tools.map((tool) => {
    if (names.has(tool.name)) throw badDeclaration(tool.name, "another server tool has this name.");
    names.add(tool.name);
    const fn = compiled.get(tool) ?? compileFunction(tool);
    compiled.set(tool, fn);
    return fn;
  });
  const list = { groups: [], functions };
  return { list: async () => list };
}
