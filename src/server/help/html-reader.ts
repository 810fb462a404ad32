import { Parser } from "htmlparser2";
import { oneLine } from "../../catalog/markdown.js";

type Attributes = Record<string, string | undefined>;

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const NOT_CONTENT = words("script style template noscript svg iframe nav select dialog");
const NOT_CONTENT_ROLES = words("navigation search banner contentinfo menu menubar dialog");
/** These frame a site, unless they are inside its content. */
const FRAMING = words("header footer aside");
/** Their text is hidden until the reader picks their tab or unfolds them. */
const FOLDED_ROLES = words("tabpanel region");
const BLOCKS = words(`p div section article main blockquote ul ol dl dt dd table figure figcaption
  details summary hr header footer aside address form fieldset caption body`);

/** Links that lead somewhere from the chat too. */
const FOLLOWABLE = /^(https?:\/\/|mailto:|tel:|\/(?!\/))\S*$/i;

/** A paragraph, list item, table row or piece of code, as Markdown. Or a heading, as plain text. */
export interface TextBlock {
  text: string;
  heading?: { level: number; id: string | undefined };
}

export interface HtmlContent {
  title: string;
  about: string;
  blocks: TextBlock[];
}

/** What holds for all that is inside an element. */
interface Place {
  isSkipped?: boolean;
  /** Within `<main>`, or else within `<article>`. */
  part?: "main" | "article";
  isCode?: boolean;
  isInRow?: boolean;
  list?: { indent: string; next: number | undefined };
  onClose?(): void;
}

/** Takes a page's HTML piece by piece, and keeps what a reader comes for. */
export class HtmlReader {
  readonly #parser = new Parser(
    {
      onopentag: (name, attributes) => this.#open(name, attributes),
      ontext: (text) => this.#addText(text),
      onclosetag: () => this.#close(),
    },
    { recognizeSelfClosing: true },
  );
  readonly #places: Place[] = [];
  readonly #blocks: (TextBlock & Pick<Place, "part">)[] = [];
  #title = "";
  #about = "";
  #text = "";
  /** The bullet or number of a list item whose text has yet to come. */
  #marker = "";
  #heading: TextBlock["heading"];
  /** The id of an element with no text so far. A heading that follows can be reached by it. */
  #lastId: string | undefined;

  write(html: string): void {
    this.#parser.write(html);
  }

  end(): HtmlContent {
    this.#parser.end();
    this.#endBlock();
    const parts = new Set(this.#blocks.map(({ part }) => part));
    const content = (["main", "article"] as const).find((part) => parts.has(part));
    const blocks = content ? this.#blocks.filter(({ part }) => part === content) : this.#blocks;
    return { title: this.#title, about: this.#about, blocks };
  }

  get #place(): Place {
    return this.#places.at(-1) ?? {};
  }

  #open(name: string, attributes: Attributes): void {
    const outer = this.#place;
    const place = { ...outer, onClose: undefined };
    place.isSkipped ||= isSkipped(name, attributes, outer);
    // A heading's own link is often hidden, and still has its id.
    const id = attributes.id ?? (name === "a" ? attributes.name : undefined);
    if (this.#heading) this.#heading.id ??= id;
    else if (id && !place.isSkipped) this.#lastId = id;
    const entered = place.isSkipped ? {} : this.#enter(name, attributes);
    if (name === "main" || attributes.role === "main") place.part = "main";
    else if (name === "article") place.part ??= "article";
    this.#places.push({ ...place, ...entered });
  }

  #close(): void {
    this.#place.onClose?.();
    this.#places.pop();
  }

  #addText(text: string): void {
    if (this.#place.isSkipped) return;
    this.#text += this.#place.isCode ? text : text.replace(/\s+/g, " ");
    if (text.trim()) this.#lastId = undefined;
  }

  #enter(name: string, attributes: Attributes): Place {
    const { isCode, isInRow, list } = this.#place;
    if (name === "br") this.#text += isInRow ? " " : "\n";
    if (isCode) return {};
    if (name === "a") return this.#enterLink(attributes.href ?? "");
    if (name === "img" && attributes.alt) this.#addText(` ${attributes.alt} `);
    if (name === "meta" && /^(description|keywords)$/i.test(attributes.name ?? ""))
      this.#about += ` ${attributes.content ?? ""}`;
    if (this.#heading) return {};
    if (name === "code") return this.#surround("`", "`");
    if (name === "del" || name === "s") return this.#surround("~~", "~~");
    if (name === "td" || name === "th") return this.#surround("| ", " ");

    const level = /^h([1-6])$/.exec(name)?.[1];
    const isBlock = level || BLOCKS.has(name) || ["li", "tr", "pre", "title"].includes(name);
    if (!isBlock) return {};
    if (isInRow) return this.#surround(" ", " ");
    this.#endBlock();
    const onClose = (): void => this.#endBlock();
    if (level) this.#heading = { level: Number(level), id: this.#lastId };
    if (name === "title") return { onClose: () => this.#endTitle() };
    if (name === "pre") return { isCode: true, onClose };
    if (name === "tr") return { isInRow: true, onClose };
    if (name === "li" && list)
      this.#marker = list.indent + (list.next === undefined ? "- " : `${list.next++}. `);
    if (name !== "ul" && name !== "ol") return { onClose };
    const next = name === "ol" ? Number(attributes.start) || 1 : undefined;
    return { list: { indent: list ? `${list.indent}  ` : "", next }, onClose };
  }

  #surround(before: string, after: string): Place {
    this.#text += before;
    return {
      onClose: () => {
        this.#text += after;
      },
    };
  }

  #enterLink(href: string): Place {
    const start = this.#text.length;
    const block = this.#blocks.length;
    return {
      onClose: () => {
        if (block !== this.#blocks.length) return;
        const [before, label] = [this.#text.slice(0, start), this.#text.slice(start)];
        // The "#" or "¶" that links a heading to itself.
        if (this.#heading && !/[\p{L}\p{N}]/u.test(label)) this.#text = before;
        else if (!this.#heading && label.trim() && FOLLOWABLE.test(href))
          this.#text = `${before}[${label}](${href})`;
      },
    };
  }

  #endTitle(): void {
    this.#title ||= oneLine(this.#text);
    this.#text = "";
  }

  #endBlock(): void {
    const { isCode, isInRow, part } = this.#place;
    const [heading, written] = [this.#heading, this.#text];
    this.#heading = undefined;
    this.#text = "";
    if (written.trim() === "") return;
    let text = this.#marker + written.replace(/ {2,}/g, " ").trim() + (isInRow ? " |" : "");
    if (heading) text = oneLine(written);
    if (isCode) text = `\`\`\`\n${written.trimEnd()}\n\`\`\``;
    this.#marker = "";
    this.#blocks.push({ text, heading, part });
  }
}

function isSkipped(name: string, attributes: Attributes, outer: Place): boolean {
  const { role = "", hidden } = attributes;
  if (NOT_CONTENT.has(name) || NOT_CONTENT_ROLES.has(role)) return true;
  if (FRAMING.has(name) && !outer.part) return true;
  if (hidden === "until-found" || FOLDED_ROLES.has(role)) return false;
  return hidden !== undefined || attributes["aria-hidden"] === "true";
}
