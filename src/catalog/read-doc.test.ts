import fc from "fast-check";
import { countTokens } from "gpt-tokenizer";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { agentGuide } from "./agent-guide.js";
import { docPath } from "./doc-path.js";
import { readDoc } from "./read-doc.js";
import { signature } from "./signature.js";

const fn = (name, more = {}) => ({
  name,
  description: `Does ${name}.`,
  parameters: { type: "object" },
  ...more,
});
const catalogOf = (functions, more = {}) => ({
  apps: [],
  groups: [],
  functions,
  scenarios: [],
  scripts: true,
  ...more,
});
const pageOf = (declaration, more = {}) =>
  readDoc(catalogOf([declaration], more), docPath(declaration.name));
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

function allPages(catalog, path) {
  const page = readDoc(catalog, path);
  const next = /^Page \d+ of \d+\. Next: (.+)/.exec(page)?.[1];
  return next ? [page, ...allPages(catalog, next)] : [page];
}

/** Runs a page's example as a script would, and gives the calls that it made. */
async function runExample(page) {
  const calls = [];
  const at = (path) =>
    new Proxy(() => {}, {
      get: (_, key) => at([...path, key]),
      apply: (_, __, args) =>
        calls.push(path[0] === "callFunction" ? args : [path.join("."), ...args]),
    });
  const { text } = marked.lexer(page).find((token) => token.type === "code");
  await new Function("rtcAgent", `return (async () => {\n${text}\n})()`)(at([]));
  return calls;
}

const createOrder = fn("order.create", {
  description: "Create an order.",
  parameters: {
    type: "object",
    properties: {
      speed: { type: "string", enum: ["slow", "fast"], default: "slow" },
      lines: {
        type: "array",
        minItems: 1,
        items: {
          type: "object",
          properties: {
            sku: { type: "string", description: "Product ID" },
            count: { type: "integer", minimum: 1, maximum: 9 },
          },
          required: ["sku"],
        },
      },
      payer: {
        anyOf: [{ type: "string" }, { type: "object", properties: { iban: { type: "string" } } }],
      },
      note: { anyOf: [{ type: "string", maxLength: 80 }, { type: "null" }] },
    },
    required: ["lines"],
  },
  examples: { "/properties/lines/items/properties/sku": "PROD-001" },
  returns: {
    description: "The new order",
    schema: {
      type: "object",
      properties: { total: { type: "object", properties: { cents: { type: "integer" } } } },
    },
    examples: { "/properties/total/properties/cents": 1999 },
  },
});

describe("a function's page", () => {
  it("expands nested parameters and results, and ends with a call", () => {
    expect(pageOf(createOrder)).toMatchInlineSnapshot(`
      "# order.create

      Create an order.

      ## Parameters

      | Name | Type | Required | Rules | Description |
      |---|---|---|---|---|
      | \`speed\` | string | no | one of \`"slow"\`, \`"fast"\`; default \`"slow"\` |  |
      | \`lines\` | array of object | yes | min items 1 |  |
      | \`lines[].sku\` | string | yes |  | Product ID |
      | \`lines[].count\` | integer | no | min 1; max 9 |  |
      | \`payer\` | string or object | no |  |  |
      | \`payer.iban\` (option 2) | string | no |  |  |
      | \`note\` | string or null | no | max length 80 |  |

      ## Returns

      The new order

      | Name | Type | Required | Rules | Description |
      |---|---|---|---|---|
      | \`total\` | object | no |  |  |
      | \`total.cents\` | integer | no |  |  |

      ## Example

      \`\`\`js
      /** @returns The new order - Example: { total: { cents: 1999 } } */
      await rtcAgent.order.create({ lines: [{ sku: "PROD-001" }] });
      \`\`\`
      "
    `);
  });

  it.each(["addToCart", "add-to-cart", "2fa.check", "order.3d-view", "callFunction", "job.then"])(
    "calls %s in a way that runs",
    async (name) => {
      const parameters = { type: "object", required: ["__proto__", "a-b"] };
      const calls = await runExample(pageOf(fn(name, { parameters })));
      expect(JSON.stringify(calls)).toBe(`[["${name}",{"__proto__":"text","a-b":"text"}]]`);
    },
  );

  it("shows call_function where a script can't make the call", () => {
    const call = 'call_function({"name":"a.b","arguments":{}});';
    expect(pageOf(fn("a.b"), { scripts: false })).toContain(call);
    expect(pageOf(fn("a.b", { server: true }))).toContain(call);
  });

  it("names the values that are only placeholders", () => {
    const properties = { ids: { type: "array", minItems: 1e9 }, sku: { pattern: "^P-" }, note: {} };
    const required = ["ids", "sku", "note"];
    const page = pageOf(fn("a", { parameters: { type: "object", properties, required } }));
    expect(page).toContain('rtcAgent.a({ ids: ["text"], sku: "text", note: "text" })');
    expect(page).toContain("Placeholders, which may break the rules in the table: `ids`, `sku`.");
  });

  it("keeps any description or value as text", async () => {
    const unit = fc.constantFrom(
      ...["|", "`", "```", "# ", "\n", "\r\n", "\n\n", "    ", "<b>", "<!--", "*/", "*", "_", "\\"],
      ...["- ", "1. ", "===", "---", "> ", "[a](b)", "![a](b)", "&lt;", "~~", "word", " "],
    );
    const text = fc.string({ unit, maxLength: 8 }).map((start) => `${start}.`);
    const squash = (value) => value.replace(/\s+/g, "");
    const read = (tokens) => {
      expect(tokens.filter(({ type }) => !["text", "escape", "br"].includes(type))).toEqual([]);
      return squash(tokens.map((token) => token.text ?? "").join(""));
    };
    await fc.assert(
      fc.asyncProperty(text, async (description) => {
        const schema = {
          type: "object",
          properties: { p: { description, enum: [description] } },
          required: ["p"],
        };
        const page = pageOf(
          fn("a", { description, parameters: schema, returns: { description, schema } }),
        );
        const blocks = marked.lexer(page).filter(({ type }) => type !== "space");
        const of = (type) => blocks.filter((block) => block.type === type);
        expect(blocks.map(({ type }) => type).join(" ")).toMatch(
          /^heading (paragraph )+heading table heading (paragraph )+table heading code$/,
        );
        expect(read(of("paragraph").flatMap(({ tokens }) => tokens))).toBe(
          squash(description).repeat(2),
        );
        expect(of("table")[0].rows.map((row) => read(row[4].tokens))).toEqual([
          squash(description),
        ]);
        expect(await runExample(page)).toEqual([["a", { p: description }]]);
      }),
      { seed: 3, numRuns: 400 },
    );
  });

  it("comes in pages that lose nothing when it is long", () => {
    const names = range(2500, (index) => `p${index}`);
    const properties = Object.fromEntries(names.map((name) => [name, {}]));
    const pages = allPages(catalogOf([fn("a", { parameters: { properties } })]), docPath("a"));
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.join("").match(/\bp\d+/g)).toEqual(names);
  });
});

describe("paths", () => {
  const scenario = { file: "refund.md", name: "Refunds", content: "\uFEFF# Refund\r\nAsk first." };
  const names = ["order.create", "order.INDEX", "order.md", "order", "INDEX", "AGENT", "cart.add"];
  const catalog = catalogOf(
    names.map((name) => fn(name)),
    { scenarios: [scenario, { file: "INDEX.md", content: "Mine" }] },
  );

  it.each(names)("reach %s, whatever else has a like name", (name) => {
    expect(readDoc(catalog, docPath(name))).toContain(`Does ${name}.\n\n## Parameters`);
  });

  it.each([
    ["# order.create", ["functions/order/create", "order.create", " /functions/order.create.md"]],
    ["# order.create", ["./order/create.md", "rtcAgent.order.create()"]],
    ["# Agent guide", ["/AGENT.md", "agent.md", "/"]],
    ["## order", ["/functions/INDEX.md", "INDEX.md", "/functions/", "/functions/order/"]],
    ["`cart.add`", ["cart", "/functions/cart/INDEX.md", "/functions/cart.md"]],
    ["# Refund\nAsk first.", ["/scenarios/refund.md", "scenarios/refund", "Refunds"]],
    ["`/scenarios/file/INDEX.md`", ["/scenarios/INDEX.md", "scenarios"]],
    ["Mine", ["/scenarios/file/INDEX.md"]],
  ])("are read leniently: %j at %j", (text, paths) => {
    for (const path of paths) expect(readDoc(catalog, path), path).toContain(text);
  });

  it.each(["/functions/nope.md", "__proto__", "../package.json", "/functions/INDEX.md?page=2"])(
    "give nothing for %s",
    (path) => expect(readDoc(catalog, path)).toBeUndefined(),
  );
});

it("gives a long scenario in pages that end at line ends", () => {
  const content = range(9000, (index) => `${index}. 步骤`).join("\n");
  const pages = allPages(catalogOf([], { scenarios: [{ file: "a.md", content }] }), "a.md");
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.map((page) => page.replace(/^Page .+\n\n/, "")).join("\n")).toBe(content);
});

const scramble = (index) => (Math.imul(index + 1, 2654435761) >>> 0).toString(36);
const large = (nameOf, description) => {
  const functions = range(2000, (index) => fn(nameOf(index), { description }));
  const groups = [...new Set(functions.map(({ name }) => name.split(".")[0]))];
  return catalogOf(functions, {
    apps: range(50, (index) => ({ name: `App ${index}`, description, persona: "A pirate" })),
    groups: groups.map((name) => ({ name, description })),
    scenarios: range(200, (index) => ({ file: `${index}.md`, description, content: "" })),
  });
};

describe.each([
  ["one group", large((index) => `orders.listByRegion${index}`, "Lists orders. ".repeat(70))],
  ["20 groups", large((index) => `g${index % 20}.${scramble(index)}`, "查询订单的状态".repeat(99))],
  ["2,000 groups", large((index) => `${scramble(index).padEnd(50, "_x")}.get`, '"|😀'.repeat(20))],
])("2,000 functions in %s", (_, catalog) => {
  it("are all reached from the index, in pages that fit a result", () => {
    const pages = allPages(catalog, "/functions/INDEX.md");
    for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(50_000);
    const listed = [...pages.join("\n").matchAll(/^- `(.+?)`/gm)].map((match) => match[1]);
    expect(listed.sort()).toEqual(catalog.functions.map(({ name }) => name).sort());
  });

  it("are all named in the index of names, in pages that fit a result", () => {
    const pages = allPages(catalog, "/NAMES.md");
    for (const page of pages) expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(50_000);
    const listed = [...pages.join("\n").matchAll(/^- (\S+): (.+)/gm)].flatMap(([, group, names]) =>
      names.split(" ").map((name) => `${group}.${name}`),
    );
    expect(listed.sort()).toEqual(catalog.functions.map(({ name }) => name).sort());
  });

  it.each([300, 1500, 5000])("get a guide within %i tokens", (budget) => {
    const guide = agentGuide(catalog, budget);
    expect(countTokens(guide)).toBeLessThanOrEqual(budget);
    // A group that is too large to name leaves its share unspent.
    expect(countTokens(guide)).toBeGreaterThan(budget / 4);
    expect(agentGuide({ ...catalog, functions: catalog.functions.toReversed() }, budget)).toBe(
      guide,
    );
    expect(guide).not.toContain("pirate");
  });
});

it("names everything in the guide of a small app", () => {
  const catalog = catalogOf([createOrder, fn("order.cancel"), fn("logOut")], {
    apps: [{ name: "Shop", description: "Sells tea" }],
    groups: [{ name: "order", description: "Orders" }],
    scenarios: [{ file: "refund.md", name: "Refunds", description: "How to", content: "" }],
  });
  expect(
    agentGuide(catalog)
      .split("\n")
      .filter((line) => line.startsWith("- ")),
  ).toEqual([
    "- Shop: Sells tea",
    "- No group (logOut)",
    "- order (cancel, create): Orders",
    "- `/scenarios/refund.md` Refunds: How to",
  ]);
});

it("sums up a group that is too large to name, and still names the small ones", () => {
  const topics = ["Invoice", "Parcel", "Coupon"];
  const many = range(900, (index) => fn(`erp.get${topics[index % 3]}_${index}`));
  const guide = agentGuide(catalogOf([...many, fn("cart.add"), fn("cart.clear")]));
  expect(guide).toContain("- cart (add, clear)");
  expect(guide).toContain("- erp (900 functions, on coupon, invoice, parcel and more)");
});

describe("a signature", () => {
  it("gives types, optional parameters, rules and the result", () => {
    expect(signature(createOrder)).toMatchInlineSnapshot(`
      "// Create an order.
      order.create({ lines: Array<{ sku: string /* Product ID */, count?: integer /* min 1, max 9 */ }> /* min items 1 */, speed?: "slow" | "fast" /* default "slow" */, payer?: string | { iban?: string }, note?: string | null /* max length 80 */ }): { total?: { cents?: integer } } // Returns: The new order"
    `);
  });

  it("keeps descriptions inside their comments", () => {
    const properties = { a: { type: "string", description: "x */ y\nz" } };
    expect(signature(fn("f", { description: "One\n# Two", parameters: { properties } }))).toBe(
      "// One # Two\nf({ a?: string /* x *\\/ y z */ })",
    );
  });

  it.each([
    [
      "parameters",
      Object.fromEntries(range(2000, (index) => [scramble(index), { type: "string" }])),
    ],
    ["values", { a: { enum: range(4000, scramble) } }],
    ["characters in a value", { a: { const: "x".repeat(40_000) } }],
    ["characters of prose", { a: { description: "订单".repeat(250) } }],
  ])("stays short, and says that it was cut, with many %s", (_, properties) => {
    const text = signature(fn("a.b", { parameters: { properties, required: ["a"] } }));
    expect(countTokens(text)).toBeLessThanOrEqual(300);
    expect(text).toContain("a.b({ a: ");
    expect(text).toMatch(/Shortened\. In full: \/functions\/a\/b\.md$/);
  });
});
