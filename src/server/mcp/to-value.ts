import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/client";

type Block = CallToolResult["content"][number];

/** What a tool's result says, with nothing lost and nothing said twice. Throws a tool's own error. */
export function toValue({ content, structuredContent, isError }: CallToolResult): unknown {
  const hasStructure = structuredContent !== undefined;
  const text = content
    .flatMap(toText)
    .filter((each) => !hasStructure || !repeats(each, structuredContent))
    .join("\n");
  if (isError) {
    const details = [text, JSON.stringify(structuredContent)].filter(Boolean);
    throw new Error(details.join("\n") || "The tool failed.");
  }
  const files = content.flatMap(toFile);
  if (files.length > 0) return { text: text || undefined, structuredContent, files };
  if (!hasStructure) return text;
  return text ? { text, structuredContent } : structuredContent;
}

function toText(block: Block): string[] {
  if (block.type === "text") return [block.text];
  if (block.type === "resource_link") return [`${block.name}: ${block.uri}`];
  return block.type === "resource" && "text" in block.resource ? [block.resource.text] : [];
}

function toFile(block: Block): File[] {
  if (block.type === "image" || block.type === "audio") {
    const extension = /\/(\w+)/.exec(block.mimeType)?.[1] ?? "bin";
    return [decodeFile(block.data, `${block.type}.${extension}`, block.mimeType)];
  }
  if (block.type !== "resource" || !("blob" in block.resource)) return [];
  const { blob, uri, mimeType } = block.resource;
  return [decodeFile(blob, posix.basename(uri.replace(/[?#].*/s, "")), mimeType)];
}

function decodeFile(base64: string, name: string, type: string | undefined): File {
  return new File([Buffer.from(base64, "base64")], name, { type });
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
