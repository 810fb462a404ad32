import { connectAgent } from "../connect-agent.js";
import { readOrders } from "../data/orders.js";
import { save, watch } from "../data/storage.js";
import { backOfficeGroups, byStatus } from "../functions/back-office.js";
import { day, dollars, listItems } from "../ui/format.js";
import { h } from "../ui/h.js";
import { showPage } from "../ui/page.js";
import { statusBadge } from "../ui/status-badge.js";

const COLUMNS = ["Order", "Status", "Total", "Placed", "Customer", "Items"];

const figures = h("div", { className: "figures" });
const activity = h("span", { role: "status" });
const rows = h("tbody");

function figure({ status, count, dollars: value }) {
  return h(
    "div",
    { className: "panel" },
    statusBadge(status),
    h("b", {}, count),
    h("span", { className: "muted" }, dollars(value)),
  );
}

function orderRow({ id, status, total, placed, customer, items }) {
  const cells = [statusBadge(status), dollars(total), day(placed), customer, listItems(items)];
  return h(
    "tr",
    { className: status },
    h("th", { scope: "row" }, id),
    cells.map((cell) => h("td", {}, cell)),
  );
}

function report(text) {
  activity.textContent = text;
}

function reset() {
  save("orders", null);
  report("The orders are as they were at the start.");
}

showPage(
  "Back office",
  h("h1", {}, "Back office"),
  h(
    "p",
    { className: "lead" },
    "Bulk jobs run as one script. The built-in model is too small to write one, so set ",
    h("code", {}, "PAGEHAND_MODEL"),
    " to a larger model first.",
  ),
  figures,
  h(
    "p",
    { className: "actions" },
    h("button", { className: "quiet", onclick: reset }, "Reset the orders"),
    activity,
  ),
  h(
    "section",
    { className: "panel scroll", tabIndex: 0, ariaLabel: "All orders" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          COLUMNS.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      rows,
    ),
  ),
);
watch(() => {
  figures.replaceChildren(...byStatus.handler().map(figure));
  rows.replaceChildren(...readOrders().map(orderRow));
});

const onError = (error) => report(error.message);

const client = connectAgent({
  persona: "You help the staff of a homeware shop with its orders. Amounts are in US dollars.",
  groups: backOfficeGroups({
    refund: {
      onStart: ({ id }) => report(`Refunding order ${id}…`),
      onSuccess: ({ id, refunded }) => report(`Refunded ${dollars(refunded)} for order ${id}.`),
      onError,
    },
    ship: {
      onProgress: (percent) => report(`Shipping: ${percent}%`),
      onSuccess: ({ shipped }) => report(`Orders shipped: ${shipped}.`),
      onError,
    },
  }),
  suggestions: ["Refund every late order under $20", "Ship everything that is waiting"],
});

// A call that is stopped neither succeeds nor fails, and this event tells of every ending.
client.on("function:result", ({ functionName, status, code }) => {
  if (status === "success" || status === "error" || code === "declined") return;
  if (functionName === "orders.ship")
    report("Shipping was stopped. The table shows what went out.");
  if (functionName === "orders.refund") report("The refund was stopped.");
});

client.on("function:undo", ({ undo }) =>
  report(undo.status === "undone" ? "That was undone." : "Not all of that was undone."),
);

document.querySelector("rtc-agent").setAttribute("scenarios-url", "/scenarios/");
