import { requireProduct } from "./products.js";
import { load, save } from "./storage.js";

export const MAX_QUANTITY = 20;

export function readCart() {
  const items = Object.entries(load("cart") ?? {}).map(([id, quantity]) => {
    const { name, price } = requireProduct(id);
    return { id, name, price, quantity };
  });
  return { items, total: totalOf(items) };
}

export function requireCart() {
  const cart = readCart();
  if (cart.items.length === 0) throw new Error("The cart is empty.");
  return cart;
}

export function totalOf(items) {
  return items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
}

export function quantityOf(id) {
  return load("cart")?.[id] ?? 0;
}

export function setQuantity(id, quantity) {
  const { name } = requireProduct(id);
  if (quantity > MAX_QUANTITY) throw new Error(`A cart holds at most ${MAX_QUANTITY} of ${name}.`);
  save("cart", { ...load("cart"), [id]: quantity > 0 ? quantity : undefined });
}
