import MarkdownIt from "markdown-it";
import { sourcesOf } from "../../protocol/sources.js";
import type { Source } from "../../protocol/wire.js";

const MOST_SOURCES = 10;

/** Like the chat, it takes a bare address for a link, and HTML for text. */
const markdown = new MarkdownIt({ linkify: true });

/** The help pages that a reply links to, in order. Their titles are the pages' own, and not the model's. */
export function findSources(
  reply: string,
  sourceAt: (address: string) => Source | undefined,
): Source[] | undefined {
  const sources = markdown
    .parse(reply, {})
    .flatMap(({ children }) => children ?? [])
    .filter(({ type }) => type === "link_open")
    .flatMap((link) => sourceAt(String(link.attrGet("href"))) ?? []);
  return sourcesOf([{ sources }]).sources?.slice(0, MOST_SOURCES);
}
