// A shop's back office: its functions, and what its staff ask of the agent.
import type { Json } from "../../../src/base/json.js";
import type { Catalog } from "../../../src/protocol/catalog.js";
import type { Random } from "./random.js";

export const TENANTS = ["shop-north", "shop-harbour", "shop-alpine", "shop-garden", "shop-outlet"];

interface ShopFunction {
  description: string;
  /** Its usual time. */
  ms: number;
  /** The field that the model now and then gets wrong, and how often its handler fails. */
  field?: string;
  failureRate?: number;
  requiresApproval?: boolean;
  hasUndo?: boolean;
  server?: boolean;
}

export const FUNCTIONS: Record<string, ShopFunction> = {
  "order.find": {
    description: "Finds orders by number, status or date.",
    ms: 140,
    field: "status",
  },
  "order.track": { description: "Asks the carrier where a parcel is.", ms: 900, failureRate: 0.09 },
  "order.ship": { description: "Marks an order as shipped.", ms: 260, hasUndo: true },
  "order.refund": {
    description: "Refunds an order, in whole or in part.",
    ms: 1300,
    field: "amount",
    failureRate: 0.05,
    requiresApproval: true,
  },
  "order.archive": { description: "Moves an order to the archive.", ms: 100 },
  "product.search": { description: "Searches the products by words.", ms: 180 },
  "product.setPrice": { description: "Changes a price.", ms: 220, field: "price", hasUndo: true },
  "product.duplicate": { description: "Copies a product as a draft.", ms: 100 },
  "stock.check": { description: "Gives a product's stock in each warehouse.", ms: 90 },
  "stock.reorder": {
    description: "Orders more from the supplier.",
    ms: 700,
    field: "lines.0.quantity",
    requiresApproval: true,
  },
  "coupon.create": { description: "Creates a coupon.", ms: 200, field: "endsAt", hasUndo: true },
  "coupon.revoke": { description: "Ends a coupon early.", ms: 100 },
  "report.sales": { description: "Sums the sales of a period.", ms: 2100, server: true },
  readPage: { description: "Reads what the page shows.", ms: 60 },
  actOnPage: { description: "Clicks and types on the page.", ms: 450, failureRate: 0.07 },
};

export function catalogOf(runsOn: "page" | "server"): Catalog {
  const functions = Object.entries(FUNCTIONS)
    .filter(([, { server = false }]) => server === (runsOn === "server"))
    .map(([name, { description, requiresApproval, server }]) => ({
      name,
      description,
      parameters: { type: "object" as const },
      requiresApproval,
      server,
    }));
  return { apps: [], groups: [], functions, scenarios: [], scripts: runsOn === "page" };
}

export interface PlannedCall {
  name: string;
  arguments: Json;
  result?: Json;
  /** For a script: the calls that it makes. */
  makes?: PlannedCall[];
}

/** A message, the calls that it leads to if all goes well, and the answer. */
export interface Errand {
  message: string;
  calls: PlannedCall[];
  answer: string;
  /** How often its answer gets a thumb down. */
  dislikeRate?: number;
}

const list = (words: string): string[] => words.split(", ");

const KINDS = list("linen, oak, wool, copper, ceramic, bamboo, glass, leather, enamel, cork, felt");
const THINGS = list(
  "lamp, mug, blanket, kettle, tray, vase, apron, basket, clock, rug, stool, jar",
);
const WISHES = list(
  "export, merge, schedule, split, import, translate, print, pause, sync, compare",
);
const TOPICS = list(
  "invoices, gift cards, subscriptions, customers, returns, reviews, labels, bundles, taxes, " +
    "newsletters, suppliers, wishlists, barcodes, payouts, receipts, photos",
);
const SETTINGS = list(
  "delivery address, opening hours, shop logo, tax rate, return policy, currency",
);

function errandsAbout(random: Random): (() => Errand)[] {
  const order = 1000 + random.below(90_000);
  const product = `${random.pick(KINDS)} ${random.pick(THINGS)}`;
  const amount = 5 + random.below(120);
  const call = (name: string, args: Json, result?: Json): PlannedCall => ({
    name,
    arguments: args,
    result,
  });
  const findOrder = call(
    "order.find",
    { number: order },
    { number: order, status: "paid", total: amount },
  );
  const findProduct = call("product.search", { words: product }, [
    { sku: `SKU-${order}`, name: product },
  ]);
  const track = call("order.track", { number: order }, { status: "in transit", days: 2 });

  return [
    () => ({
      message: `Where is order ${order}?`,
      calls: [findOrder, track],
      answer: `Order **${order}** is with the carrier, and should arrive in two days.`,
    }),
    () => ({
      message: `How many of the ${product} do we have left?`,
      calls: [findProduct, call("stock.check", { sku: `SKU-${order}` }, { units: amount })],
      answer: `There are **${amount}** of the ${product} in stock.`,
    }),
    () => ({
      message: `Refund order ${order}, the ${product} arrived broken`,
      calls: [findOrder, call("order.refund", { number: order, amount }, { refunded: amount })],
      answer: `I refunded €${amount} for order ${order}. It will reach the card within five days.`,
      dislikeRate: 0.05,
    }),
    () => {
      const [wish, topic] = [random.pick(WISHES), random.pick(TOPICS)];
      const period = random.chance(0.3) ? ` for ${product}` : "";
      const guess = call(`${topic.replace(" ", "_")}.${wish}`, {});
      const search = call("search_docs", { query: `${wish} ${topic}${period}` }, "No match.");
      return {
        message: `Can you ${wish} our ${topic}${period}?`,
        calls: random.chance(0.4) ? [guess] : [search],
        answer: `I can't ${wish} ${topic} from here, since the shop offers no function for that.`,
        dislikeRate: 0.15,
      };
    },
    () => ({
      message: `Set the price of the ${product} to ${amount} euros`,
      calls: [
        findProduct,
        call("product.setPrice", { sku: `SKU-${order}`, price: amount }, "saved"),
      ],
      answer: `The ${product} now costs €${amount}.`,
    }),
    () => ({
      message: "What were our sales last week?",
      calls: [call("report.sales", { days: 7 }, { orders: amount, revenue: order })],
      answer: `Last week you had ${amount} orders, worth €${order} together.`,
      dislikeRate: 0.08,
    }),
    () => {
      const numbers = Array.from({ length: 2 + random.below(4) }, (_, index) => order + index);
      const code = [
        'const paid = await rtcAgent.order.find({ status: "paid" });',
        "for (const { number } of paid) await rtcAgent.order.ship({ number });",
        "return paid.length;",
      ].join("\n");
      const makes = [
        call("order.find", { status: "paid" }),
        ...numbers.map((number) => call("order.ship", { number })),
      ];
      return {
        message: "Mark all paid orders as shipped",
        calls: [{ ...call("script", { code }, numbers.length), makes }],
        answer: `I marked ${numbers.length} paid orders as shipped.`,
      };
    },
    () => {
      const setting = random.pick(SETTINGS);
      const actions = [{ action: "click", ref: "e12" }];
      return {
        message: `Change the ${setting}`,
        calls: [
          call("readPage", {}, `- link "Edit ${setting}" [ref=e12]`),
          call("actOnPage", { actions }, `Clicked "Edit ${setting}".`),
        ],
        answer: `I opened the form for the ${setting}. What should it be?`,
        dislikeRate: 0.06,
      };
    },
    () => ({
      message: `Order ${amount} more of the ${product}`,
      calls: [
        findProduct,
        call("stock.reorder", { lines: [{ sku: `SKU-${order}`, quantity: amount }] }, "sent"),
      ],
      answer: `I ordered ${amount} more from the supplier.`,
    }),
    () => ({
      message: "Create a 15% coupon for this weekend",
      calls: [call("coupon.create", { percent: 15, endsAt: "Sunday" }, { code: `SAVE${amount}` })],
      answer: `The coupon \`SAVE${amount}\` gives 15% off until Sunday night.`,
    }),
    () => ({
      message: `Wo ist die Bestellung ${order}?`,
      calls: [findOrder, track],
      answer: `Die Bestellung ${order} ist unterwegs und kommt in zwei Tagen an.`,
    }),
    () => ({
      message: `注文${order}の配送状況を教えてください`,
      calls: [findOrder, track],
      answer: `注文${order}は配送中です。二日後に届く予定です。`,
    }),
    () => ({ message: "Thanks, that's all", calls: [], answer: "You're welcome." }),
  ];
}

export function nextErrand(random: Random): Errand {
  const errands = errandsAbout(random);
  const index = Math.floor(random.next() ** 1.6 * errands.length);
  return (errands[index] as () => Errand)();
}

export const COMPLAINTS = list(
  "That's not what I asked for, The numbers are wrong, Too slow, I had to do it by hand",
);
