// What the agent can do for staff. With groups, the agent also gets the `script` tool.
// A script is written before any result is seen, so `returns` tells it what each will hold.

import { withMeta } from "pagehand";
import { z } from "zod";
import { readOrders, requireOrder, STATUSES, updateOrder } from "../data/orders.js";
import { dollars } from "../ui/format.js";

const orderId = withMeta(z.number().int(), { example: 1042 }).describe("An order's number");
const order = z.object({
  id: orderId,
  customer: z.number().int().describe("The customer's number"),
  placed: z.iso.datetime(),
  status: z.enum(STATUSES),
  items: z.array(
    z.object({ id: z.string(), name: z.string(), price: z.number(), quantity: z.number().int() }),
  ),
  total: z.number().describe("In dollars"),
  refundReason: z.string().optional(),
});

/** Stands for the round trip to a payment provider or a carrier. */
const roundTrip = () => new Promise((resolve) => setTimeout(resolve, 200));

function requireRefundable(id) {
  const found = requireOrder(id);
  if (found.status === "refunded") throw new Error(`Order ${id} is already refunded.`);
  return found;
}

function requireShippable(id) {
  const { status } = requireOrder(id);
  if (status !== "processing") throw new Error(`Order ${id} is ${status}, so it can't be shipped.`);
}

function requireRecallable(id) {
  const { status } = requireOrder(id);
  if (status !== "shipped") throw new Error(`Order ${id} is ${status}, so it can't be recalled.`);
}

export const list = {
  name: "list",
  description: "List orders, newest first.",
  zodSchema: z.object({
    status: z.enum(STATUSES).optional(),
    customer: z.number().int().optional().describe("A customer's number"),
  }),
  returns: { zodSchema: z.array(order) },
  readOnly: true,
  handler: ({ status, customer }) =>
    readOrders()
      .filter((order) => status === undefined || order.status === status)
      .filter((order) => customer === undefined || order.customer === customer),
};

export const get = {
  name: "get",
  description: "Get one order by its number.",
  zodSchema: z.object({ id: orderId }),
  returns: { zodSchema: order },
  readOnly: true,
  handler: ({ id }) => requireOrder(id),
};

export const refund = {
  name: "refund",
  description: "Refund one order in full.",
  zodSchema: z.object({ id: orderId, reason: z.string().max(200).optional() }),
  returns: { zodSchema: z.object({ id: orderId, refunded: z.number().describe("In dollars") }) },
  // In a script too, each refund waits for a person, who may approve the rest at once.
  confirm({ id }) {
    const { total, customer } = requireRefundable(id);
    return `Refund ${dollars(total)} to customer ${customer} for order ${id}?`;
  },
  async handler({ id, reason }, _onProgress, { signal }) {
    await roundTrip();
    signal.throwIfAborted();
    // The order may have changed while the question was waiting.
    const { total } = requireRefundable(id);
    updateOrder(id, { status: "refunded", refundReason: reason });
    return { id, refunded: total };
  },
};

export const ship = {
  name: "ship",
  description: "Hand orders that are processing to the carrier.",
  zodSchema: z.object({ ids: z.array(orderId).min(1).max(100) }),
  returns: { zodSchema: z.object({ shipped: z.number().int() }) },
  async handler({ ids }, onProgress, { signal }) {
    const batch = [...new Set(ids)];
    batch.forEach(requireShippable);
    for (const [index, id] of batch.entries()) {
      await roundTrip();
      signal.throwIfAborted();
      requireShippable(id);
      updateOrder(id, { status: "shipped" });
      onProgress(Math.round((100 * (index + 1)) / batch.length));
    }
    return { shipped: batch.length };
  },
  // This gives the call an Undo button in the chat, and any script that makes it too.
  async undo({ params: { ids } }, { signal }) {
    await roundTrip();
    signal.throwIfAborted();
    ids.forEach(requireRecallable);
    for (const id of ids) updateOrder(id, { status: "processing" });
  },
};

export const byStatus = {
  name: "byStatus",
  description: "Count the orders of each status, and add up their value.",
  zodSchema: z.object({}),
  returns: {
    zodSchema: z.array(
      z.object({ status: z.enum(STATUSES), count: z.number().int(), dollars: z.number() }),
    ),
  },
  readOnly: true,
  handler: () =>
    STATUSES.map((status) => {
      const orders = list.handler({ status });
      return {
        status,
        count: orders.length,
        dollars: orders.reduce((sum, { total }) => sum + total, 0),
      };
    }),
};

export const exportOrders = {
  name: "exportOrders",
  description: "Give the user the orders as a CSV file to download.",
  zodSchema: z.object({ status: z.enum(STATUSES).optional() }),
  readOnly: true,
  // A returned file is a download in the chat. The model is told only its name, type and size.
  handler({ status }) {
    const columns = ["id", "placed", "customer", "status", "total"];
    const rows = list.handler({ status }).map((order) => columns.map((column) => order[column]));
    const lines = [columns, ...rows].map((cells) => `${cells.join(",")}\r\n`);
    return new File(lines, `${status ?? "all"}-orders.csv`, { type: "text/csv" });
  },
};

/** For `defineRegistry`. `hooks` holds a page's hooks, by function name. */
export function backOfficeGroups(hooks = {}) {
  const hooked = (...functions) => functions.map((fn) => ({ ...fn, hooks: hooks[fn.name] }));
  return [
    {
      name: "orders",
      description: "All customers' orders",
      functions: hooked(list, get, refund, ship),
    },
    {
      name: "reports",
      description: "Figures over all orders",
      functions: hooked(byStatus, exportOrders),
    },
  ];
}
