import { dollars } from "./format.js";
import { h } from "./h.js";

export function productImage({ id }, alt = "") {
  return h("img", { src: `/art/${id}.svg`, alt, width: 200, height: 200 });
}

export function productTile(product) {
  return h(
    "a",
    { className: "tile", href: `/products/${product.id}` },
    productImage(product),
    h("span", {}, product.name),
    h("b", {}, dollars(product.price)),
  );
}
