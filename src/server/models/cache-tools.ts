import type { ModelTool } from "./model.js";

/** Converts a list of tools once, however many requests carry that same array. */
export function cacheTools<T>(
  convert: (tool: ModelTool) => T,
): (tools: readonly ModelTool[]) => T[] {
  const cache = new WeakMap<readonly ModelTool[], T[]>();
  return (tools) => {
    const converted = cache.get(tools) ?? tools.map(convert);
    cache.set(tools, converted);
    return converted;
  };
}
