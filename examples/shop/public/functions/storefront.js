// What the agent can do in the storefront. Each page registers the ones that it needs.
// Short descriptions, flat arguments and small results keep them within reach of a small model.

import { MAX_QUANTITY, quantityOf, readCart, requireCart, setQuantity } from "../data/cart.js";
import { orderItems, placeOrder, readOrders, SHOPPER } from "../data/orders.js";
import { requireProduct } from "../data/products.js";
import { search } from "../data/search.js";
import { dollars, listItems } from "../ui/format.js";
import { h } from "../ui/h.js";
import { productTile } from "../ui/product-tile.js";

const MOST_RESULTS = 6;

export const searchProducts = {
  name: "searchProducts",
  description: "Search the shop's products by keywords.",
  parameters: {
    type: "object",
    properties: { query: { type: "string" }, maxPrice: { type: "number" } },
    required: ["query"],
  },
  readOnly: true,
  handler({ query, maxPrice }) {
    const found = search({ query, maxPrice });
    return {
      found: found.length,
      products: found
        .slice(0, MOST_RESULTS)
        .map(({ id, name, color, price }) => ({ id, name, color, price })),
    };
  },
  // Until there are products to show, this returns nothing and the chat draws its standard card.
  render({ result }) {
    if (result?.found) return h("div", { className: "tiles" }, result.products.map(productTile));
  },
};

export const openProduct = {
  name: "openProduct",
  description: "Open the page of one product.",
  parameters: {
    type: "object",
    properties: { productId: { type: "string" } },
    required: ["productId"],
  },
  // Any handler may load another page. Its result is still delivered.
  handler({ productId }) {
    const { id, name } = requireProduct(productId);
    location.assign(`/products/${id}`);
    return { opened: name };
  },
};

export const addToCart = {
  name: "addToCart",
  description: "Add a product to the cart.",
  parameters: {
    type: "object",
    properties: {
      productId: { type: "string" },
      quantity: { type: "integer", minimum: 1, maximum: MAX_QUANTITY },
    },
    required: ["productId"],
  },
  handler({ productId, quantity = 1 }) {
    const { name } = requireProduct(productId);
    setQuantity(productId, quantityOf(productId) + quantity);
    return { added: name, quantity, cartTotal: readCart().total };
  },
};

export const removeFromCart = {
  name: "removeFromCart",
  description: "Remove a product from the cart.",
  parameters: {
    type: "object",
    properties: { productId: { type: "string" } },
    required: ["productId"],
  },
  handler({ productId }) {
    const { name } = requireProduct(productId);
    if (!quantityOf(productId)) throw new Error(`${name} is not in the cart.`);
    setQuantity(productId, 0);
    return { removed: name, cartTotal: readCart().total };
  },
};

export const getCart = {
  name: "getCart",
  description: "List what is in the cart.",
  parameters: { type: "object", properties: {} },
  readOnly: true,
  handler: () => readCart(),
};

export const checkout = {
  name: "checkout",
  description: "Check out: place an order for everything in the cart.",
  parameters: { type: "object", properties: {} },
  // The handler runs only after the user has said yes to this question. It names all that will be
  // charged, so if the cart changes while it waits, it changes too and the user is asked again.
  confirm() {
    const { items, total } = requireCart();
    return `Order ${listItems(items)} for ${dollars(total)}?`;
  },
  handler() {
    const { id, total } = placeOrder();
    return { placedOrder: id, total };
  },
};

export const buyNow = {
  name: "buyNow",
  description: "Order one product at once, without the cart.",
  // The approval card makes a form of this schema, so the shopper can change the quantity there.
  parameters: {
    type: "object",
    properties: {
      productId: { type: "string", title: "Product number" },
      quantity: { type: "integer", minimum: 1, maximum: MAX_QUANTITY },
    },
    required: ["productId", "quantity"],
  },
  confirm({ productId, quantity }) {
    const { name, price } = requireProduct(productId);
    return `Order ${listItems([{ name, quantity }])} for ${dollars(price * quantity)}?`;
  },
  handler({ productId, quantity }) {
    const { id, name, price } = requireProduct(productId);
    const order = orderItems([{ id, name, price, quantity }]);
    return { placedOrder: order.id, total: order.total };
  },
};

export const listMyOrders = {
  name: "listMyOrders",
  description: "List the user's orders, newest first, with their delivery status.",
  parameters: { type: "object", properties: {} },
  readOnly: true,
  handler: () =>
    readOrders()
      .filter(({ customer }) => customer === SHOPPER)
      .map(({ id, status, items, total }) => ({ id, status, items: listItems(items), total })),
};

/** For `registerNavigationFunction`. */
export const routes = [
  { name: "home", path: "/", description: "The start page" },
  { name: "cart", path: "/cart", description: "Where to pay" },
  { name: "orders", path: "/orders", description: "Past orders" },
  { name: "back-office", path: "/back-office", description: "For staff: all orders and refunds" },
];
