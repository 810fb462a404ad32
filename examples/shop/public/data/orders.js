import { requireCart, totalOf } from "./cart.js";
import { products } from "./products.js";
import { seededRandom } from "./seeded-random.js";
import { load, save } from "./storage.js";

export const STATUSES = ["processing", "shipped", "late", "delivered", "refunded"];

/** The customer number of whoever is using the storefront. */
export const SHOPPER = 3;

/** Newest first. */
export function readOrders() {
  return load("orders") ?? generateOrders();
}

export function requireOrder(id) {
  const order = readOrders().find((order) => order.id === id);
  if (!order) throw new Error(`There is no order ${id}.`);
  return order;
}

export function updateOrder(id, change) {
  const orders = readOrders().map((order) => (order.id === id ? { ...order, ...change } : order));
  save("orders", orders);
}

export function placeOrder() {
  const order = orderItems(requireCart().items);
  save("cart", null);
  return order;
}

export function orderItems(items) {
  const orders = readOrders();
  const order = makeOrder(orders[0].id + 1, SHOPPER, 0, "processing", items);
  save("orders", [order, ...orders]);
  return order;
}

function makeOrder(id, customer, daysAgo, status, items) {
  const placed = new Date(Date.now() - daysAgo * 86_400_000).toISOString();
  return { id, customer, placed, status, items, total: totalOf(items) };
}

function generateOrders() {
  const random = seededRandom(24);
  const pick = (list) => list[random(0, list.length - 1)];
  const cheap = products.filter(({ price }) => price <= 20);
  const item = (from) => {
    const { id, name, price } = pick(from);
    return { id, name, price, quantity: random(0, 5) === 0 ? 2 : 1 };
  };
  const dear = products.filter((product) => !cheap.includes(product));

  return Array.from({ length: 100 }, (_, age) => {
    const items = pick([[cheap], [cheap], [dear], [dear, cheap]]).map(item);
    const recent = ["processing", "processing", "shipped"];
    const older = ["late", "late", "shipped", "delivered", "delivered", "delivered", "delivered"];
    const status = pick(age < 5 ? recent : older);
    return makeOrder(1100 - age, random(1, 30), 1 + Math.floor(age / 2), status, items);
  });
}
