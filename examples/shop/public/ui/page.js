import { readCart } from "../data/cart.js";
import { watch } from "../data/storage.js";

/** Fills the layout that all pages share. */
export function showPage(title, ...content) {
  document.title = `${title} · Pagehand Shop`;
  document.querySelector("main").append(...content);
  for (const link of document.querySelectorAll("nav a")) {
    if (link.pathname === location.pathname) link.ariaCurrent = "page";
  }
  watch(() => {
    const count = readCart().items.reduce((sum, { quantity }) => sum + quantity, 0);
    document.querySelector("#cart-count").textContent = count || "";
  });
}
