import { html, type TemplateResult } from "lit";
import { isObject, type Json } from "../../base/json.js";
import { shorten } from "../../base/text.js";

/** `addToCart` as "Add to cart", and `order.refund_all` as "Order: refund all". */
export function plainName(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/\b[A-Z](?=[a-z])/g, (letter) => letter.toLowerCase())
    .replace(/[_-]+/g, " ")
    .replace(/\bid\b/g, "ID")
    .replaceAll(".", ": ")
    .trim();
  return revealHidden(words.charAt(0).toUpperCase() + words.slice(1) || name);
}

/** Spells out the characters that would hide or reorder text, so that what is read is what runs. */
export function revealHidden(text: string): string {
  return text.replace(
    /[\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** One line that hints at a call's arguments. */
export function summarize(args: Json): string {
  return Object.entries(isObject(args) ? args : {})
    .filter(([, value]) => typeof value !== "object" && value !== "")
    .slice(0, 4)
    .map(([key, value]) => `${plainName(key)}: ${revealHidden(shorten(String(value), 80))}`)
    .join(" · ");
}

/** A value in full: two levels of an object as labelled rows, and anything else as text. */
export function valueRows(value: Json, level = 0): TemplateResult {
  if (level < 2 && isObject(value) && hasContent(value)) {
    return html`<dl>${Object.entries(value).map(
      ([key, item]) =>
        html`<dt title=${key}>${plainName(key)}</dt><dd>${valueRows(item as Json, level + 1)}</dd>`,
    )}</dl>`;
  }
  const json = JSON.stringify(value);
  const text = typeof value === "string" && value.trim() ? value : json;
  return typeof value === "object"
    ? html`<p class="value json">${revealHidden(json.length > 32 ? JSON.stringify(value, null, 2) : json)}</p>`
    : html`<p class="value"><bdi>${revealHidden(text)}</bdi></p>`;
}

export function hasContent(value: Json | undefined): value is Json {
  return value != null && !(isObject(value) && Object.keys(value).length === 0);
}
