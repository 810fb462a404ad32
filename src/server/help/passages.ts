import type { HelpPage, Section } from "./read-page.js";

/** About 300 tokens: enough for an answer, and little enough to send three with a message. */
const PASSAGE_CHARACTERS = 1_200;

/** Where a long block may be cut, the best place first. */
const BREAKS = ["\n", ". ", "。", " "];

/** What a search finds: a section, or a piece of a long one. */
export interface Passage {
  page: HelpPage;
  section: Section;
  /** The page's title, and the headings from there down to the section's own. */
  trail: string[];
  text: string;
}

export function* passagesOf(page: HelpPage): Generator<Passage> {
  let above: Section[] = [];
  const hasText = page.sections.some(({ blocks }) => blocks.length > 0);
  for (const section of page.sections) {
    above = [...above.filter(({ level }) => level < section.level), section];
    const headings = above.map(({ heading }) => heading).filter(Boolean);
    const trail = [...new Set([page.title, ...headings])];
    const blocks = hasText || !section.heading ? section.blocks : [section.heading];
    for (const text of fill(blocks)) yield { page, section, trail, text };
  }
}

function* fill(blocks: string[]): Generator<string> {
  let text = "";
  for (const block of blocks) {
    for (const piece of cut(block)) {
      if (text && text.length + piece.length >= PASSAGE_CHARACTERS) {
        yield text;
        text = "";
      }
      text += text ? `\n${piece}` : piece;
    }
  }
  if (text) yield text;
}

function* cut(block: string): Generator<string> {
  let rest = block;
  while (rest.length > PASSAGE_CHARACTERS) {
    // Not between the halves of a surrogate pair.
    const start = rest.slice(0, PASSAGE_CHARACTERS).replace(/\p{Surrogate}$/u, "");
    const places = BREAKS.map((mark) => start.lastIndexOf(mark) + mark.length);
    const end = places.find((place) => place > PASSAGE_CHARACTERS / 2) ?? start.length;
    yield rest.slice(0, end).trimEnd();
    rest = rest.slice(end);
  }
  yield rest;
}
