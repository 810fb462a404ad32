// markdown-it brings five packages for what a browser can do by itself, or what most replies don't
// need. Together they weigh more than the parser does. `scripts/markdown-stand-ins.js` puts this in their place.
import { render } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

// @ts-expect-error Only its index has types, and that would bring all the rest.
export { default as encode } from "mdurl/lib/encode.mjs";

/** For `entities`, a table of 2,000 names. The browser has the same table. */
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

/** For `uc.micro`, which spells out Unicode's punctuation and symbols. */
export const P = /\p{Punctuation}/u;
export const S = /\p{Symbol}/u;

/** For `punycode.js`, and for all of `mdurl` but its `encode`. `parser.ts` leaves them unused. */
const unused = undefined;

export { unused as decode, unused as default, unused as format, unused as parse };

/** For `linkify-it`. The parser makes one at once, and `autolinks.ts` replaces it before any use. */
export class LinkifyIt {}
