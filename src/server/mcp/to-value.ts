import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";

/** What a tool's result says, with nothing lost and nothing said twice. Throws a tool's own error. */
export function toValue({ content, structuredContent, isError }: CallToolResult): unknown {
  const hasStructure = structuredContent !== undefined;
  const text = content
    .map(toText)
    .filter((each) => !hasStructure || !repeats(each, structuredContent))
    .join("\n");
  if (isError) {
    const details = [text, JSON.stringify(structuredContent)].filter(Boolean);
    throw new Error(details.join("\n") || "The tool failed.");
  }
  if (!hasStructure) return text;
  return text ? { text, structuredContent } : structuredContent;
}

function toText(block: CallToolResult["content"][number]): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `${block.name}: ${block.uri}`;
  if (block.type === "resource" && "text" in block.resource) return block.resource.text;
  return `(${block.type} left out: only text is passed on)`;
}

/**
 * MCP asks servers to repeat structured content as JSON text, for older clients. SDKs wrap a value
 * that isn't an object as `{ result }`, and repeat only the value.
 */
function repeats(text: string, structuredContent: unknown): boolean {
  return [text, parseOrKeep(text)].some(
    (value) =>
      isDeepStrictEqual(structuredContent, value) ||
      isDeepStrictEqual(structuredContent, { result: value }),
  );
}

function parseOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
