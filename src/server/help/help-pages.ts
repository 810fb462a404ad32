import { plainText } from "../../catalog/markdown.js";
import { type Block, paginate } from "../../catalog/paginate.js";
import type { Source } from "../../protocol/wire.js";
import type { Pace } from "../base/pacer.js";
import { type Corpus, fuse, type Similarities } from "../search/fuse.js";
import type { HelpMatch } from "../turn/turn.js";
import { HELP_PATH, pathOf, readAddress, urlOf } from "./addresses.js";
import { findSources } from "./find-sources.js";
import type { HelpIndex } from "./help-index.js";
import type { HelpPage, Section } from "./read-page.js";

/** A passage that nobody asked for scores at least this share of the best one's score. */
const LEAST_SHARE_OF_BEST = 0.5;

const LIST_OF_PAGES = /^\/help\/?$/;

export interface HelpText {
  title: string;
  url: string | undefined;
  text: string;
}

/** A folder's pages, as published at one address. */
export class HelpPages {
  readonly #index: HelpIndex;
  readonly #baseUrl: string | undefined;
  readonly #byAddress = new Map<string | undefined, HelpPage>();

  static async create(
    index: HelpIndex,
    baseUrl: string | undefined,
    pace: Pace,
  ): Promise<HelpPages> {
    const help = new HelpPages(index, baseUrl);
    for (const page of index.pages) {
      for (const address of [urlOf(page, baseUrl), pathOf(page)])
        if (address) help.#byAddress.set(readAddress(address)?.page, page);
      await pace();
    }
    return help;
  }

  private constructor(index: HelpIndex, baseUrl: string | undefined) {
    this.#index = index;
    this.#baseUrl = baseUrl;
  }

  get corpus(): Corpus {
    return this.#index.corpus;
  }

  search(query: string, limit: number, similarities?: Similarities): HelpMatch[] {
    return this.#toMatches(fuse(this.#index.words.search(query), similarities), limit);
  }

  /** The same for a user's message, without the long shots. */
  suggest(message: string, limit: number, similarities?: Similarities): HelpMatch[] {
    const byWords = this.#index.words.suggest(message, LEAST_SHARE_OF_BEST);
    return this.#toMatches(fuse(byWords, similarities, LEAST_SHARE_OF_BEST), limit);
  }

  /** A page by its path or URL, or one section with those under it. A long one comes in parts (`?page=2`). */
  read(path: string): HelpText | undefined {
    const number = Number(/\?page=(\d+)/.exec(path)?.[1] ?? 1);
    const address = path.replace(/\?page=\d+/, "").trim();
    if (LIST_OF_PAGES.test(address)) return this.#listPages(number);
    const found = this.#find(address);
    if (!found) return undefined;
    const { page, section } = found;
    const blocks = sectionsUnder(section, page).flatMap(toBlocks);
    const text = paginate(blocks, pathOf(page, section?.anchor), number);
    return text === undefined ? undefined : { ...this.#toSource(page, section), text };
  }

  /** The help page that a link leads to, if it leads to one. A made-up anchor is dropped. */
  sourceAt(address: string): Source | undefined {
    const found = this.#find(address);
    return found && this.#toSource(found.page, found.section);
  }

  sourcesIn(reply: string): Source[] | undefined {
    return findSources(reply, (address) => this.sourceAt(address));
  }

  #find(address: string): { page: HelpPage; section: Section | undefined } | undefined {
    const read = readAddress(address);
    const page = read && this.#byAddress.get(read.page);
    if (!page) return undefined;
    return { page, section: page.sections.find(({ anchor }) => anchor === read.anchor) };
  }

  #toSource(page: HelpPage, section: Section | undefined): Omit<HelpText, "text"> {
    const title = [...new Set([page.title, section?.heading])].filter(Boolean).join(" › ");
    return { title, url: urlOf(page, this.#baseUrl, section?.anchor) };
  }

  #toMatches(ids: number[], limit: number): HelpMatch[] {
    const passages = ids.slice(0, limit).flatMap((id) => this.#index.passages[id] ?? []);
    return passages.map(({ page, section, trail, text }) => ({
      title: trail.join(" › "),
      path: pathOf(page, section.anchor),
      url: urlOf(page, this.#baseUrl, section.anchor),
      passage: text,
    }));
  }

  #listPages(number: number): HelpText | undefined {
    const blocks = this.#index.pages.map((page) => ({
      text: `- ${pathOf(page)}: ${plainText(page.title)}`,
      label: pathOf(page),
    }));
    const text = paginate(blocks, HELP_PATH, number);
    return text === undefined ? undefined : { title: "All help pages", url: undefined, text };
  }
}

function sectionsUnder(first: Section | undefined, { sections }: HelpPage): Section[] {
  if (!first) return sections;
  const rest = sections.slice(sections.indexOf(first));
  const end = rest.findIndex((section) => section !== first && section.level <= first.level);
  return end < 0 ? rest : rest.slice(0, end);
}

function toBlocks({ level, heading, anchor, blocks }: Section): Block[] {
  const lines = blocks.map((text) => ({ text }));
  if (level === 0) return lines;
  const text = `${"#".repeat(level)} ${heading}${anchor ? ` {#${anchor}}` : ""}`;
  return [{ text, label: heading }, ...lines];
}
