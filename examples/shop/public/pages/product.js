import { connectAgent } from "../connect-agent.js";
import { MAX_QUANTITY, quantityOf, setQuantity } from "../data/cart.js";
import { products, requireProduct } from "../data/products.js";
import { watch } from "../data/storage.js";
import {
  addToCart,
  buyNow,
  getCart,
  openProduct,
  searchProducts,
} from "../functions/storefront.js";
import { dollars } from "../ui/format.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";
import { productImage, productTile } from "../ui/product-tile.js";

const product = requireProduct(location.pathname.split("/").at(-1));
const { id, name, kind, category, color, price, rating, description } = product;
const related = products.filter((other) => other.category === category && other !== product);

const add = h("button", { onclick: () => setQuantity(id, quantityOf(id) + 1) }, "Add to cart");
const inCart = h("span", { className: "muted", role: "status" });

showPage(
  name,
  h(
    "div",
    { className: "product" },
    productImage(product, `A drawing of the ${color} ${kind}`),
    h(
      "div",
      {},
      h("p", { className: "muted" }, `${category} · ${color} · rated ${rating} of 5`),
      h("h1", {}, name),
      h("p", { className: "price" }, dollars(price)),
      h("p", { className: "lead" }, description),
      h("p", { className: "actions" }, add, inCart),
    ),
  ),
  h("h2", {}, `More in ${category}`),
  h("div", { className: "tiles" }, related.slice(0, 4).map(productTile)),
);
watch(() => {
  add.disabled = quantityOf(id) >= MAX_QUANTITY;
  inCart.textContent = quantityOf(id) ? `${quantityOf(id)} in your cart` : "";
});

const client = connectAgent({
  functions: [searchProducts, addToCart, buyNow, getCart, openProduct],
  suggestions: ["What's in my cart?"],
});

// This is how the agent knows what "this" means.
client.setContext("product", {
  description: "What the user is looking at",
  data: { productId: id, name, price, description },
});
