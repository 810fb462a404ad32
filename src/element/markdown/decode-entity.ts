import { render } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

/**
 * Stands in for the one function that markdown-it takes from `entities`, whose table of 2,000 names
 * weighs 16 kB. The browser has the same table. The build puts this in that package's place.
 */
export function decodeHTMLStrict(reference: string): string {
  // Nothing but a name gets to the browser's parser. Lit does the parsing, under its Trusted Types policy.
  if (!/^&[a-z][a-z0-9]*;$/i.test(reference)) return reference;
  const holder = document.createElement("div");
  render(unsafeHTML(reference), holder);
  const decoded = holder.textContent ?? "";
  // A browser also decodes the start of an unknown name, as "&notit;" gives "¬it;".
  const isWhole = decoded === ";" || !decoded.endsWith(";");
  return isWhole ? decoded : reference;
}
