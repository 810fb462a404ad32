import { shorten } from "../../base/text.js";
import { maskCardNumbers } from "../read/card-numbers.js";
import { childrenOf, isElement, isText } from "../read/flat-tree.js";
import { isHidden, startsHidden } from "../read/hidden.js";
import { referencedBy } from "../read/labels.js";
import { isSecretField, nameOf, textOf } from "../read/names.js";
import { isOffLimits, startsOffLimits } from "../read/off-limits.js";
import { cleanText } from "../read/page-text.js";
import { asOneReading } from "../read/per-reading.js";
import { isDrawnAsDots, withoutEchoes } from "../read/secrets.js";

/** What a person would take in at a glance, to see how an action went. */
export interface PageSummary {
  /** Without the query, where a form may have put its hidden fields and passwords. */
  path: string;
  title: string;
  /** The texts of alerts, status messages and open dialogs. */
  messages?: string[];
  /** The fields that the page has marked as wrong, each with the text that describes it. */
  invalidFields?: string[];
  /** The start of the page's main content. */
  text: string;
}

const MOST_TEXT = 2_000;
const MOST_MESSAGE = 300;
const MOST_MESSAGES = 10;

/** Server-rendered apps often give a message no role, only the class that their framework suggests. */
const MESSAGES = `[role=alert], [role=status], [aria-live], output, dialog[open],
  .messages, .messagelist, .errorlist, .alert, .notice, .flash, .flashes, .invalid-feedback`;

/** What is in a control is a value, and may be a secret. */
const CONTROLS = "input, textarea, select";

export function summarizePage(root: Element = document.documentElement): PageSummary {
  const messages = textsOf(root, MESSAGES, (element) => shownText(element, MOST_MESSAGE));
  const invalidFields = textsOf(root, "[aria-invalid=true]", describeInvalid);
  const main = [...root.querySelectorAll("main, [role=main]")].find(isReadable);
  return {
    path: location.pathname,
    title: shorten(cleanText(document.title), MOST_MESSAGE),
    ...(messages.length > 0 && { messages }),
    ...(invalidFields.length > 0 && { invalidFields }),
    text: shownText(main ?? root, MOST_TEXT),
  };
}

function textsOf(root: Element, selector: string, read: (element: Element) => string): string[] {
  const texts = [...root.querySelectorAll(selector)].filter(isReadable).map(read);
  return [...new Set(texts)].filter(Boolean).slice(0, MOST_MESSAGES);
}

function describeInvalid(field: Element): string {
  const sources = ["aria-errormessage", "aria-describedby"].flatMap((name) =>
    referencedBy(field, name),
  );
  const name = nameOf(field).replace(/:$/, "");
  const texts = [name, ...[...new Set(sources)].filter(isReadable).map(textOf)];
  return shorten(texts.filter(Boolean).join(": "), MOST_MESSAGE);
}

function isReadable(element: Element): boolean {
  return !isHidden(element) && !isOffLimits(element);
}

/** The text that an element shows, with a line for each block. It stops reading at `most`. */
function shownText(root: Element, most: number): string {
  let text = "";

  function add(piece: string): void {
    if (piece.trim() || !/\s$/.test(text)) text += piece;
  }

  function read(element: Element): void {
    if (element.matches(CONTROLS)) add(" ");
    if (element.matches(CONTROLS) || startsOffLimits(element) || isSecretField(element)) return;
    const style = getComputedStyle(element);
    const { display, visibility } = style;
    if (startsHidden(element, style) || isDrawnAsDots(style)) return;
    const isBlock = !display.startsWith("inline") && display !== "table-cell";
    if (isBlock || element.localName === "br") text += "\n";
    for (const child of childrenOf(element)) {
      if (text.length > most) return;
      if (isElement(child)) read(child);
      else if (isText(child) && visibility === "visible")
        add(withoutEchoes(child, child.data).replace(/\s+/g, " "));
    }
    if (display === "table-cell") text += " | ";
    else if (isBlock) text += "\n";
  }

  asOneReading(() => read(root));
  const tidy = maskCardNumbers(text)
    .replace(/( \|)?\s*\n\s*/g, "\n")
    .trim();
  return text.length > most ? `${shorten(tidy, most)}… (cut short)` : tidy;
}
