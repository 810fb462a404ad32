import { html, type TemplateResult } from "lit";
import { isObject, type Json } from "../../protocol/json.js";

/** `addToCart` as "Add to cart", and `order.refund_all` as "Order: refund all". */
export function plainName(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/\b[A-Z](?=[a-z])/g, (letter) => letter.toLowerCase())
    .replace(/[_-]+/g, " ")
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

export function valueText(value: Json | undefined): string {
  if (typeof value === "string" && value.trim()) return revealHidden(value);
  const short = JSON.stringify(value) ?? "";
  return revealHidden(short.length > 40 ? JSON.stringify(value, null, 2) : short);
}

/** One line that hints at a call's arguments. */
export function summarize(args: Json): string {
  return Object.entries(isObject(args) ? args : {})
    .filter(([, value]) => typeof value !== "object" && value !== "")
    .slice(0, 4)
    .map(([key, value]) =>
      typeof value === "string" ? value.slice(0, 80) : `${plainName(key)}: ${value}`,
    )
    .map(revealHidden)
    .join(" · ");
}

/** A value in full: an object as labelled rows, and anything else as text. */
export function valueRows(value: Json): TemplateResult {
  if (!isObject(value)) return html`<p class="value" dir="auto">${valueText(value)}</p>`;
  return html`<dl>${Object.entries(value).map(
    ([key, item]) =>
      html`<dt title=${key}>${plainName(key)}</dt><dd class=${typeof item === "object" ? "value json" : "value"}><bdi>${valueText(item as Json)}</bdi></dd>`,
  )}</dl>`;
}

export function hasContent(value: Json | undefined): value is Json {
  return value != null && !(isObject(value) && Object.keys(value).length === 0);
}
