import { connectAgent } from "../connect-agent.js";
import { readCart, setQuantity } from "../data/cart.js";
import { placeOrder } from "../data/orders.js";
import { watch } from "../data/storage.js";
import {
  addToCart,
  checkout,
  getCart,
  removeFromCart,
  searchProducts,
} from "../functions/storefront.js";
import { dollars } from "../ui/format.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";
import { productImage } from "../ui/product-tile.js";

const contents = h("div", { className: "panel" });
const notice = h("p", { className: "notice", role: "status" });

function thank(orderId) {
  notice.replaceChildren(
    `Thank you. Order ${orderId} is placed. `,
    h("a", { href: "/orders" }, "See your orders"),
  );
}

function itemRow(item) {
  const { id, name, price, quantity } = item;
  const remove = {
    className: "quiet",
    ariaLabel: `Remove ${name}`,
    // The next row moves up under the pointer, so the second half of a double click is ignored.
    onclick({ detail: clicks }) {
      if (clicks < 2) setQuantity(id, 0);
    },
  };
  return h(
    "div",
    { className: "row" },
    productImage(item),
    h(
      "div",
      {},
      h("a", { href: `/products/${id}` }, name),
      h("p", { className: "muted" }, `${quantity} × ${dollars(price)}`),
    ),
    h("button", remove, "Remove"),
    h("b", {}, dollars(price * quantity)),
  );
}

function totalRow(total) {
  return h(
    "div",
    { className: "row" },
    h("div", { className: "price" }, `Total ${dollars(total)}`),
    h("button", { onclick: () => thank(placeOrder().id) }, "Check out"),
  );
}

showPage("Cart", h("h1", {}, "Your cart"), notice, contents);
watch(() => {
  const { items, total } = readCart();
  if (items.length > 0) contents.replaceChildren(...items.map(itemRow), totalRow(total));
  else contents.replaceChildren(h("p", { className: "row muted" }, "Your cart is empty."));
});

connectAgent({
  functions: [
    searchProducts,
    addToCart,
    getCart,
    removeFromCart,
    { ...checkout, hooks: { onSuccess: ({ placedOrder }) => thank(placedOrder) } },
  ],
  suggestions: ["What's in my cart?"],
});
