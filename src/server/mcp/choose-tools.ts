import type { ToolList, ToolSource } from "../tools/server-tools.js";
import { listedNameOf } from "./to-tool-list.js";

/** The servers that `choice` names, each with only the tools chosen. Throws for a bad choice. */
export function chooseMcpTools(
  servers: ReadonlyMap<string, ToolSource>,
  choice: Readonly<Record<string, unknown>>,
): ToolSource[] {
  return Object.entries(choice).flatMap(([name, tools = false]) => {
    const source = servers.get(name);
    if (!source) throw new TypeError(`mcpTools names "${name}", which isn't one of mcpServers.`);
    if (typeof tools === "boolean") return tools ? [source] : [];
    if (!Array.isArray(tools) || tools.some((tool) => typeof tool !== "string"))
      throw new TypeError(`mcpTools.${name} must be true, false or a list of its tools' names.`);
    return tools.length > 0 ? [withOnly(source, new Set(tools))] : [];
  });
}

function withOnly(source: ToolSource, names: ReadonlySet<string | undefined>): ToolSource {
  return {
    async list(user): Promise<ToolList> {
      const all = await source.list(user);
      const functions = all.functions.filter((fn) => names.has(listedNameOf(fn)));
      return { groups: functions.length > 0 ? all.groups : [], functions };
    },
  };
}
