import { countBytes, cutToBytes } from "../base/bytes.js";

/** Half of what a result may hold, which leaves room for the list of pages and for escaping. */
const PAGE_BYTES = 24_000;
const CONTENTS_BYTES = 12_000;

/** Lines that belong on one page. The list of pages names each page by its first label. */
export interface Block {
  text: string;
  label?: string;
}

/** Page `number` of a document, counted from 1. A document of one page gets no page line. */
export function paginate(blocks: Block[], path: string, number: number): string | undefined {
  const pages = fillPages(blocks);
  const text = pages[number - 1]?.map((block) => block.text).join("\n");
  if (text === undefined || pages.length === 1) return text;

  const next = number < pages.length ? ` Next: ${path}?page=${number + 1}` : "";
  const parts = [`Page ${number} of ${pages.length}.${next}`];
  if (number === 1) {
    const contents = pages.flatMap((page, index) => {
      const label = page.find((block) => block.label)?.label;
      return label && index > 0 ? [`- ?page=${index + 1} starts at ${label}`] : [];
    });
    const list = contents.join("\n");
    if (list && countBytes(list) <= CONTENTS_BYTES) parts.push(list);
  }
  return [...parts, text].join("\n\n");
}

function fillPages(blocks: Block[]): Block[][] {
  let page: Block[] = [];
  const pages = [page];
  let bytes = 0;
  for (const block of blocks.flatMap(splitLongBlock)) {
    const size = countBytes(block.text) + 1;
    if (bytes + size > PAGE_BYTES && page.length > 0) {
      page = [];
      pages.push(page);
      bytes = 0;
    }
    page.push(block);
    bytes += size;
  }
  return pages;
}

/** Cuts a block that no page can hold, at line ends where it can. */
function splitLongBlock(block: Block): Block[] {
  const pieces: Block[] = [];
  let rest = block.text;
  // A UTF-16 unit takes at most three bytes, so a shorter text fits without being measured.
  while (rest.length * 3 > PAGE_BYTES) {
    const start = cutToBytes(rest, PAGE_BYTES);
    if (start.length === rest.length) break;
    const lineEnd = start.lastIndexOf("\n");
    const end = lineEnd > start.length / 2 ? lineEnd : start.length;
    pieces.push({ ...block, text: rest.slice(0, end) });
    rest = rest.slice(end === lineEnd ? end + 1 : end);
  }
  return [...pieces, { ...block, text: rest }];
}
