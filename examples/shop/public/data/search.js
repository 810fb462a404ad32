import { products } from "./products.js";

/** Words that people and models put in a query, and that say nothing about a product. */
const FILLER = new Set(
  words("a an and all any anything for gift in item me of or product some something the to with"),
);

export const SORTS = {
  featured: () => 0,
  cheapest: (a, b) => a.price - b.price,
  "best rated": (a, b) => b.rating - a.rating,
};

/** The products that match the query best. Case, plurals and words that match nothing are ignored. */
export function search({ query = "", maxPrice, category, sort = "featured" }) {
  const terms = words(query).filter((word) => !FILLER.has(word));
  const allowed = products
    .filter((product) => !maxPrice || product.price <= maxPrice)
    .filter((product) => !category || product.category === category);
  const scores = allowed.map((product) => score(product, terms));
  const best = Math.max(...scores, terms.length > 0 ? 1 : 0);
  return allowed.filter((_, index) => scores[index] === best).sort(SORTS[sort]);
}

function score({ name, kind, category, color, description }, terms) {
  const count = (text) => terms.filter((term) => words(text).includes(term)).length;
  return 4 * count(kind) + 2 * count(`${name} ${category} ${color}`) + count(description);
}

function words(text) {
  return (text.toLowerCase().match(/\p{L}+/gu) ?? []).map((word) => word.replace(/s$/, ""));
}
