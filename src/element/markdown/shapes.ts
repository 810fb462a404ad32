import type { Token } from "markdown-it";
import type { Translate } from "../strings.js";
import { parser } from "./parser.js";
import type { ElementShape, Shape } from "./patch.js";

/** Browsers are slow to lay out more than this at once, and crash on very deep trees. */
const MOST_TOKENS = 30_000;
const DEEPEST = 40;

const SAFE_PROTOCOLS = ["http:", "https:", "mailto:", "tel:"];
const TASK_MARK = /^\[([ xX])\]\s/;
/** Up to 4,000 characters, ending with a line where one ends. */
const PLAIN_PIECE = /.{1,4000}(?:\n|$)|.{1,4000}/gsu;

/** A token, with those between it and its closing token. */
interface Branch {
  token: Token;
  branches: Branch[];
}

/**
 * What to draw for parsed blocks. Tags and attributes come from this file alone, never from the
 * reply. Undefined if the blocks are too large or too deep to draw.
 */
export function shapesOf(tokens: Token[], t: Translate): Shape[] | undefined {
  const tree = nest(
    tokens.flatMap((token) => (token.type === "inline" ? token.children : token) ?? []),
  );
  if (!tree) return undefined;
  const blocks = drawAll(tree, { t, isInLink: false });
  for (const block of blocks) if (typeof block !== "string") block.attributes.dir = "auto";
  return blocks;
}

/** The text as it was written, in pieces that the browser lays out only when they are in view. */
export function plainShapes(text: string): Shape[] {
  return Array.from(text.matchAll(PLAIN_PIECE), ([piece]) =>
    element("div", { class: "as-written" }, [piece]),
  );
}

function nest(tokens: Token[]): Branch[] | undefined {
  if (tokens.length > MOST_TOKENS) return undefined;
  const top: Branch[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const branch: Branch = { token, branches: [] };
    open.at(-1)?.push(branch);
    if (token.nesting === 1) open.push(branch.branches);
    if (open.length > DEEPEST) return undefined;
  }
  return top;
}

interface Place {
  t: Translate;
  isInLink: boolean;
}

/** Joins neighbouring texts, so that a growing sentence stays one node. */
function drawAll(branches: Branch[], place: Place): Shape[] {
  const shapes: Shape[] = [];
  for (const shape of branches.flatMap((branch) => draw(branch, place))) {
    const last = shapes.at(-1);
    if (typeof shape === "string" && typeof last === "string")
      shapes[shapes.length - 1] = last + shape;
    else if (shape !== "") shapes.push(shape);
  }
  return shapes;
}

function draw(branch: Branch, place: Place): Shape | Shape[] {
  const { token, branches } = branch;
  const content = (): Shape[] => drawAll(branches, place);
  // The paragraphs of a tight list are hidden, and only their content is drawn.
  if (token.hidden) return content();
  switch (token.type) {
    case "text":
      return token.content;
    case "softbreak":
      return "\n";
    case "code_inline":
      return element("code", {}, [token.content]);
    case "fence":
    case "code_block":
      return codeBlock(token, place.t);
    case "link_open": {
      const label = drawAll(branches, { ...place, isInLink: true });
      return place.isInLink ? label : link(attribute(token, "href"), label);
    }
    case "image": {
      const label = [textOf(token.children ?? []) || place.t("image")];
      return place.isInLink ? label : link(attribute(token, "src"), label);
    }
    case "heading_open":
      // One rank for all, so that a reply can't upset the outline of the page.
      return element("h3", { "data-level": token.tag.slice(1) }, content());
    case "ordered_list_open": {
      const start = attribute(token, "start") || "1";
      // The styles make room for the longest number.
      const digits = String(Number(start) + branches.length - 1).length;
      return element("ol", { start, "data-digits": String(digits) }, content());
    }
    case "list_item_open":
      return listItem(branch, place);
    case "table_open":
      return element("div", { class: "table", tabindex: "0" }, [element("table", {}, content())]);
    case "th_open":
    case "td_open": {
      // A class, since a Content Security Policy may forbid the `style` attribute.
      const alignment = attribute(token, "style").replace("text-align:", "align-");
      return element(token.tag, alignment ? { class: alignment } : {}, content());
    }
    default:
      return element(token.tag, {}, content());
  }
}

function element(
  tag: string,
  attributes: ElementShape["attributes"],
  children: Shape[] = [],
): ElementShape {
  return { tag, attributes, children };
}

function attribute(token: Token, name: string): string {
  return String(token.attrGet(name) ?? "");
}

function tokensIn({ token, branches }: Branch): Token[] {
  return [token, ...branches.flatMap(tokensIn)];
}

function textOf(tokens: Token[]): string {
  const textOfOne = ({ type, children, content }: Token): string => {
    if (type.endsWith("break")) return " ";
    return children ? textOf(children) : content;
  };
  return tokens.map(textOfOne).join("");
}

/** A link if the address is safe, and only its label if not. */
function link(address: string, label: Shape[]): Shape | Shape[] {
  let url: URL;
  try {
    url = new URL(address, document.baseURI);
  } catch {
    return label;
  }
  if (!SAFE_PROTOCOLS.includes(url.protocol)) return label;
  // The tooltip is the real address. A title from the reply could claim another.
  const attributes = { href: url.href, title: url.href, rel: "noopener noreferrer" };
  const isOwnPage = url.origin === location.origin;
  return element("a", isOwnPage ? attributes : { ...attributes, target: "_blank" }, label);
}

function codeBlock({ info, content }: Token, t: Translate): Shape {
  const [language = ""] = parser.utils.unescapeAll(info).trim().split(/\s/);
  const copy = element("button", { type: "button" }, [t("copy")]);
  const code = element("code", {}, [content.replace(/\n$/, "")]);
  return element("div", { class: "code" }, [
    element("div", {}, [element("span", {}, [language]), copy]),
    element("pre", { tabindex: "0" }, [code]),
  ]);
}

/** An item that starts with `[ ]` or `[x]` is a task, and gets a checkbox in place of that mark. */
function listItem({ branches }: Branch, place: Place): Shape {
  const [paragraph] = branches;
  const words = paragraph?.token.type === "paragraph_open" ? paragraph.branches : [];
  const first = words[0]?.token;
  const mark = first?.type === "text" ? TASK_MARK.exec(first.content) : null;
  if (!first || !mark) return element("li", {}, drawAll(branches, place));

  first.content = first.content.slice(mark[0].length);
  const checkbox = element("input", {
    type: "checkbox",
    disabled: "",
    "aria-label": textOf(words.flatMap(tokensIn)),
    ...(mark[1] === " " ? {} : { checked: "" }),
  });
  return element("li", { class: "task" }, [checkbox, ...drawAll(branches, place)]);
}
