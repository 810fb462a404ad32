import { connectAgent } from "../connect-agent.js";
import { readOrders, SHOPPER } from "../data/orders.js";
import { watch } from "../data/storage.js";
import { listMyOrders, searchProducts } from "../functions/storefront.js";
import { day, dollars, listItems } from "../ui/format.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";
import { productImage } from "../ui/product-tile.js";
import { statusBadge } from "../ui/status-badge.js";

const list = h("div", { className: "panel" });

function orderRow({ id, placed, status, items, total }) {
  return h(
    "div",
    { className: "row" },
    productImage(items[0]),
    h(
      "div",
      {},
      listItems(items),
      h("p", { className: "muted" }, `Order ${id} · ${day(placed)} `, statusBadge(status)),
    ),
    h("b", {}, dollars(total)),
  );
}

showPage("Orders", h("h1", {}, "Your orders"), list);
watch(() => {
  const mine = readOrders().filter(({ customer }) => customer === SHOPPER);
  list.replaceChildren(...mine.map(orderRow));
});

connectAgent({ functions: [searchProducts, listMyOrders] });
