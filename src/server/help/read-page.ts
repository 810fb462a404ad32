import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import GithubSlugger from "github-slugger";
import { oneLine } from "../../catalog/markdown.js";
import type { Pace } from "../base/pacer.js";
import { decodeText } from "../files/decode-text.js";
import { type PageFacts, splitFrontMatter } from "./front-matter.js";
import { type HtmlContent, HtmlReader, type TextBlock } from "./html-reader.js";
import { isHtml } from "./is-html.js";
import type { PageFile } from "./list-files.js";
import { markdownToHtml } from "./markdown-to-html.js";

const HTML_PIECE_CHARACTERS = 32_000;
const TITLE_CHARACTERS = 150;
const ABOUT_CHARACTERS = 500;

/** As in `## Refunds {#refunds}`. */
const OWN_ANCHOR = /\s\{:?\s?#([^\s{}]+)\s?\}$/;

/** A heading, and the text up to the next one. The text before a page's first has level 0. */
export interface Section {
  level: number;
  heading: string;
  /** Missing if nothing in the published page can be linked to. */
  anchor: string | undefined;
  blocks: string[];
}

export interface HelpPage extends Pick<PageFacts, "url" | "slug"> {
  /** The file's name within the folder. */
  name: string;
  title: string;
  about: string;
  sections: Section[];
}

/** Undefined for a draft. Rejects, saying why, if the file has nothing that can be read. */
export async function readPage(file: PageFile, pace: Pace): Promise<HelpPage | undefined> {
  const { name, realPath } = file;
  const text = decodeText(await readFile(realPath));
  if (text === undefined) throw new Error("It isn't text in UTF-8. Save it as UTF-8.");
  const { facts, body } = splitFrontMatter(text);
  if (facts.isDraft) return undefined;

  const content = await readContent(name, body, pace);
  if (content.blocks.length === 0) throw new Error("It has no text.");
  const sections = await toSections(content.blocks, isHtml(name), pace);
  const topHeading = sections.find(({ level }) => level === 1)?.heading;
  const title = facts.title || topHeading || content.title || posix.parse(name).name;
  return {
    name,
    title: oneLine(title, TITLE_CHARACTERS),
    about: oneLine(`${facts.about ?? ""} ${content.about}`, ABOUT_CHARACTERS),
    url: facts.url,
    slug: facts.slug,
    sections,
  };
}

async function readContent(name: string, body: string, pace: Pace): Promise<HtmlContent> {
  const reader = new HtmlReader();
  // All of a Markdown page is content, even what it puts in an `<aside>`.
  if (!isHtml(name)) reader.write("<main>");
  for (const piece of isHtml(name) ? inPieces(body) : markdownToHtml(body, /\.mdx$/i.test(name))) {
    reader.write(piece);
    await pace();
  }
  return reader.end();
}

function* inPieces(html: string): Generator<string> {
  for (let start = 0; start < html.length; start += HTML_PIECE_CHARACTERS)
    yield html.slice(start, start + HTML_PIECE_CHARACTERS);
}

/** HTML has only the anchors that it states. Markdown gets those that GitHub and most site generators make. */
async function toSections(
  blocks: TextBlock[],
  isFromHtml: boolean,
  pace: Pace,
): Promise<Section[]> {
  const slugger = new GithubSlugger();
  const sections: Section[] = [{ level: 0, heading: "", anchor: undefined, blocks: [] }];
  for (const { text, heading } of blocks) {
    if (!heading) {
      sections.at(-1)?.blocks.push(text);
      continue;
    }
    const stated = OWN_ANCHOR.exec(text)?.[1] ?? heading.id;
    const anchor = stated ?? (isFromHtml ? undefined : slugger.slug(text));
    sections.push({
      level: heading.level,
      heading: oneLine(text.replace(OWN_ANCHOR, ""), TITLE_CHARACTERS),
      // A heading of symbols alone has an empty slug, which would name the page itself.
      anchor: anchor || undefined,
      blocks: [],
    });
    await pace();
  }
  return sections;
}
