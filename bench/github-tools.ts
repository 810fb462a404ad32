// Loads the tool declarations of github.com/github/github-mcp-server (MIT).
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { FunctionDeclaration } from "../src/protocol/catalog.js";

export interface GithubTool extends FunctionDeclaration {
  /** The publisher's short label for people, which the declaration itself doesn't hold. */
  title: string;
}

/** `dataFolder` holds `github-mcp-tools/`. Names and schemas are unchanged. */
export function loadGithubTools(dataFolder: string): GithubTool[] {
  const folder = join(dataFolder, "github-mcp-tools");
  return readdirSync(folder)
    .filter((file) => file.endsWith(".snap"))
    .sort()
    .map((file) => {
      const tool = JSON.parse(readFileSync(join(folder, file), "utf8"));
      const { name, description, inputSchema, annotations } = tool;
      return { name, description, parameters: inputSchema, title: annotations.title };
    });
}
