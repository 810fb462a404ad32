import { AgentClient, defineRegistry } from "pagehand";
import { mountInspector } from "pagehand/devtools";

const after = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
const object = (properties, ...required) => ({ type: "object", properties, required });
const id = { type: "integer", minimum: 1, description: "The order's number" };

const order = [
  {
    name: "list",
    description: "Lists the customer's orders, newest first.",
    parameters: object({ status: { enum: ["open", "late", "shipped"] } }),
    readOnly: true,
    handler: () => after(120, [{ id: 1042 }, { id: 1043 }]),
  },
  {
    name: "refund",
    description: "Pays an order back to the card that it was charged to.",
    parameters: object({ id }, "id"),
    confirm: (params) => `Refund order ${params.id}?`,
    handler: (params) => after(180, { refunded: params.id }),
  },
  {
    name: "track",
    description: "Asks the carrier where a shipped parcel is now.",
    parameters: object({ id }, "id"),
    handler: (params) =>
      after(90).then(() => Promise.reject(new Error(`Order ${params.id} hasn't shipped.`))),
  },
  { name: "update", description: "Handles the order.", handler: () => new Promise(() => {}) },
];

const cart = [
  {
    name: "add",
    description: "Puts a product in the cart, and returns the line that it made.",
    parameters: object(
      {
        sku: { type: "string", pattern: "^(MUG|TEE)-\\d{3}$", description: "The product's code" },
        quantity: { type: "integer", minimum: 1, maximum: 20 },
        gift: { type: "boolean", description: "Wrap it" },
      },
      "sku",
      "quantity",
    ),
    handler: (line) => line,
  },
  {
    name: "removeLines",
    description: "Takes the given products out of the cart.",
    parameters: object({ skus: { type: "array", items: { type: "string" } } }, "skus"),
    handler: ({ skus }) => skus.length,
  },
];

const product = [
  { name: "find", description: "Search the product catalog by keywords", handler: () => [] },
  { name: "search", description: "Searches the product catalog by keyword.", handler: () => [] },
];

/** A shop's functions under the inspector. */
export function start(baseUrl, options) {
  const groups = Object.entries({ cart, order, product }).map(([name, functions]) => ({
    name,
    functions,
  }));
  const client = new AgentClient({ baseUrl, registry: defineRegistry({ name: "Shop", groups }) });
  const mount = () => mountInspector(client, options);
  Object.assign(window, { client, defineRegistry, mount, unmount: mount() });
}
