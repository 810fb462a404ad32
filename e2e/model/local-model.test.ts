import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createLocalModel } from "../../src/server/models/local/local-model.js";

// The model's template puts the date in its prompt, and a small model's close choices turn on it.
vi.useFakeTimers({ now: new Date(2026, 4, 3), toFake: ["Date"], shouldAdvanceTime: true });

const model = createLocalModel(undefined);
beforeAll(() => model.prepare());
afterAll(() => model.close());

const object = (properties, required = []) => ({ type: "object", properties, required });
const tools = [
  {
    name: "searchProducts",
    readOnly: true,
    description: "Search the shop's products by keywords.",
    parameters: object({ query: { type: "string" }, maxPrice: { type: "number" } }, ["query"]),
  },
  {
    name: "addToCart",
    description: "Add a product to the cart.",
    parameters: object({ productId: { type: "string" }, quantity: { type: "integer" } }, [
      "productId",
    ]),
  },
  { name: "getCart", description: "List what is in the cart.", parameters: object({}) },
];
const results = {
  searchProducts: [{ id: "p12", name: "Aria Wireless Headphones", price: 89 }],
  addToCart: { added: "Aria Wireless Headphones" },
  getCart: { items: [{ name: "Oak Tray", quantity: 1 }], total: 24 },
};

const user = (text) => ({
  role: "user",
  context: "<page>\nNow: 3 May 2026\n</page>",
  parts: [{ type: "text", text }],
});
const generate = (messages, options = {}) =>
  model.generate({
    system: "You are the assistant in a web shop. Answer briefly.",
    messages,
    tools,
    maxOutputTokens: 200,
    signal: new AbortController().signal,
    onText() {},
    onActivity() {},
    ...options,
  });

/** Runs one turn to its answer, adding to `messages`. */
async function say(text, messages = []) {
  const calls = [];
  messages.push(user(text));
  for (;;) {
    let answer = "";
    const onText = (delta) => {
      answer += delta;
    };
    const [part] = (await generate(messages, { onText })).parts;
    if (part.type === "text") {
      expect(part.text).toBe(answer);
      messages.push({ role: "assistant", parts: [part] });
      return { calls, answer };
    }
    const call = { ...part, arguments: JSON.parse(part.arguments) };
    const content = JSON.stringify({ status: "success", result: results[call.name] });
    calls.push([call.name, call.arguments]);
    messages.push(
      { role: "assistant", parts: [call] },
      { role: "tool", results: [{ name: call.name, content, isError: false }] },
    );
  }
}

test("a search is answered from its result, and the next turn uses the id that it found", async () => {
  const messages = [];
  const found = await say("Find me wireless headphones", messages);
  expect(found.calls).toEqual([["searchProducts", { query: expect.stringMatching(/headphones/) }]]);
  expect(found.answer).toMatch(/Aria|89/);
  const added = await say("Add the Aria to my cart", messages);
  expect(added.calls).toEqual([["addToCart", expect.objectContaining({ productId: "p12" })]]);
});

test("a request in French looks its product up, and then acts", async () => {
  const { calls } = await say("Ajoute deux casques Aria à mon panier");
  expect(calls).toEqual([
    ["searchProducts", { query: expect.stringMatching(/aria/i) }],
    ["addToCart", { productId: "p12", quantity: 2 }],
  ]);
});

test("with no way to look an id up, the answer is in words and shows no invented id", async () => {
  const { parts } = await generate([user("Add the blue teapot to my cart")], { tools: [tools[1]] });
  console.info(parts);
  expect(parts).toEqual([{ type: "text", text: expect.not.stringMatching(/\d{2}|added/i) }]);
});

test("a function with no parameters is called", async () => {
  expect(await say("What's in my cart?")).toEqual({
    calls: [["getCart", {}]],
    answer: expect.stringMatching(/oak tray/i),
  });
});

test("a greeting gets plain text", async () => {
  expect(await say("hello")).toEqual({ calls: [], answer: expect.stringMatching(/^[^<{]+$/) });
});

test("requests made together are each answered, and reuse the prompt that they share", async () => {
  const [first, second] = await Promise.all([
    generate([user("Search for lamps")]),
    generate([user("Search for chairs under 50 dollars")]),
  ]);
  expect(first.parts[0].arguments).toMatch(/lamp/);
  expect(JSON.parse(second.parts[0].arguments)).toMatchObject({ maxPrice: 50 });
  expect(second.usage.cachedInputTokens / second.usage.inputTokens).toBeGreaterThan(0.8);
});

test("a stop and an overflow each end their request, and the next one works", async () => {
  const stop = new AbortController();
  const stopped = generate([user("hello")], {
    tools: [],
    signal: stop.signal,
    onText: () => stop.abort("stop"),
  });
  await expect(stopped).rejects.toBe("stop");
  await expect(generate([user("1 ".repeat(9000))])).rejects.toMatchObject({
    code: "context_overflow",
  });
  expect((await generate([user("What's in my cart?")])).parts).toMatchObject([{ name: "getCart" }]);
});
