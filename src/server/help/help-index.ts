import type { Pace } from "../base/pacer.js";
import type { Corpus } from "../search/fuse.js";
import { type Fields, WordIndex } from "../search/word-index.js";
import type { FileProblem, Listing } from "./list-files.js";
import { type Passage, passagesOf } from "./passages.js";
import { type HelpPage, readPage } from "./read-page.js";

export const MOST_CHARACTERS = 50_000_000;
const MOST_TERMS_PER_PASSAGE = 2_500;
const MOST_VOCABULARY = 400_000;

/** A folder's pages in memory. Nothing that a model asks for is looked up on the disk. */
export interface HelpIndex {
  pages: HelpPage[];
  passages: Passage[];
  /** The documents of these two are the passages. */
  words: WordIndex;
  corpus: Corpus;
  characters: number;
  problems: FileProblem[];
}

export async function buildHelpIndex(listing: Listing, pace: Pace): Promise<HelpIndex> {
  const pages: HelpPage[] = [];
  const passages: Passage[] = [];
  const problems = [...listing.problems];
  let characters = 0;
  for (const file of listing.files) {
    const page = await readPage(file, pace).catch((error) => {
      problems.push({ file: file.name, reason: error.message });
    });
    await pace();
    if (!page) continue;
    pages.push(page);
    for (const passage of passagesOf(page)) {
      passages.push(passage);
      characters += passage.text.length;
      await pace();
    }
    if (characters > MOST_CHARACTERS)
      throw new Error(`Its pages have more than ${MOST_CHARACTERS} characters of text.`);
  }

  const words = new WordIndex({
    shares: passages.length,
    termsPerField: MOST_TERMS_PER_PASSAGE,
    vocabulary: MOST_VOCABULARY,
  });
  for (const passage of passages) {
    words.add(fieldsOf(passage));
    await pace();
  }
  return { pages, passages, words, corpus: corpusOf(passages), characters, problems };
}

function fieldsOf({ page, trail, text }: Passage): Fields {
  // Where a link leads says little about the passage that has it.
  const details = text.replace(/\]\(\S+\)/g, "]");
  return { name: trail.join(" "), description: page.about, details };
}

function corpusOf(passages: Passage[]): Corpus {
  function textOf(id: number): string {
    const { name, details } = fieldsOf(passages[id] as Passage);
    return `${name}\n${details}`;
  }
  return { size: passages.length, textOf, isFromPage: false };
}
