import { describe, expect, test } from "vitest";
import { anthropic, compatible, google, MODEL_OBJECTS, openai, PROVIDERS } from "./providers.js";
import { CALL_SIGNATURE } from "./servers/gemini.js";
import { sign } from "./servers/strict-server.js";
import { startAgent } from "./start-agent.js";

const DONE = { text: "Done." };
const call = (name, args = {}) => ({ name, args });
const count = (body, text) => JSON.stringify(body).split(text).length - 1;

const THINKING = [
  openai,
  anthropic,
  google,
  compatible("deepseek-reasoner"),
  compatible("gemini-3-flash"),
];

describe.each([...THINKING, compatible("mistral-small"), ...MODEL_OBJECTS])(
  "with $name",
  (provider) => {
    test("calls run, their results reach the model, and the conversation goes on", async () => {
      const { client, vendor, register } = await startAgent(provider, [
        {
          reasoning: "Plan.",
          text: "Looking.",
          calls: [call("price", { id: 1 }), call("price", { id: 2 })],
        },
        { reasoning: "", text: "They cost 30." },
        DONE,
      ]);
      register(
        "price",
        { type: "object", properties: { id: { type: "integer" } } },
        ({ id }) => `${id}0 euros`,
      );
      expect((await client.sendMessage("Prices?")).content).toContain("They cost 30.");
      expect(vendor.requests[1].results).toEqual([
        expect.stringContaining("10 euros"),
        expect.stringContaining("20 euros"),
      ]);
      expect((await client.sendMessage("Thanks")).content).toBe("Done.");
      expect(vendor.refusals).toEqual([]);
    });

    test("the page, its state and its functions can change between steps and turns", async () => {
      const { client, vendor, register } = await startAgent(provider, [
        { reasoning: "First plan.", calls: [call("open")] },
        {
          reasoning: "Second plan.",
          calls: [call("call_function", { name: "pay", arguments: {} })],
        },
        { reasoning: "Third plan.", text: "Paid." },
        { reasoning: "Fourth plan.", calls: [call("pay")] },
        DONE,
      ]);
      let page = "the-home-page";
      let payments = [];
      client.setContext("page", { description: "The open page.", data: () => page });
      register("open", undefined, () => {
        page = "the-checkout-page";
        client.unregisterFunction("open");
        payments = register("pay");
      });
      await client.sendMessage("Pay");
      expect((await client.sendMessage("Again")).content).toBe("Done.");
      expect(vendor.refusals).toEqual([]);
      expect(payments).toHaveLength(2);

      const [first, second, third, fourth] = vendor.requests;
      expect(count(second.body, "the-checkout-page")).toBe(1);
      expect(third.tools).toEqual(first.tools);
      expect(fourth.tools.map(({ name }) => name)).toContain("pay");
    });
  },
);

describe.each(THINKING.slice(0, 4))("reasoning from $name", (provider) => {
  test("goes back once, and is never shown", async () => {
    const { client, vendor, register } = await startAgent(provider, [
      { reasoning: "A private plan.", text: "Looking.", calls: [call("look")] },
      { reasoning: "A private review.", text: "Found." },
      DONE,
    ]);
    register("look");
    const { conversationId } = await client.sendMessage("Look");
    await client.sendMessage("Thanks");
    const texts = ["A private plan.", "Looking.", "A private review.", "Found."];
    expect(texts.map((text) => count(vendor.requests[2].body, text))).toEqual([1, 1, 1, 1]);
    const shown = (await client.getMessages(conversationId)).map(({ content }) => content);
    expect(texts.map((text) => count(shown, text))).toEqual([0, 1, 0, 1]);
  });
});

/** The request that follows two parallel calls, when the server restarted while they ran. */
async function requestAfterRestart(provider) {
  const { client, vendor, register, restart } = await startAgent(provider, [
    { reasoning: "", calls: [call("first"), call("second")] },
    DONE,
  ]);
  register("first", undefined, restart);
  register("second");
  expect((await client.sendMessage("Go")).content).toBe("Done.");
  return vendor.requests[1].body;
}

test("Gemini's signature outlives a restart, on the call that had it", async () => {
  const { contents } = await requestAfterRestart(google);
  expect(contents[1].parts.map((part) => [part.functionCall.name, part.thoughtSignature])).toEqual([
    ["first", CALL_SIGNATURE],
    ["second", undefined],
  ]);
});

test("Anthropic's empty signed thinking outlives a restart, ahead of its calls", async () => {
  const { messages } = await requestAfterRestart(anthropic);
  expect(messages[1].content).toMatchObject([
    { type: "thinking", thinking: "", signature: expect.any(String) },
    { name: "first" },
    { name: "second" },
  ]);
});

test("OpenAI's empty reasoning item outlives a restart, ahead of its calls", async () => {
  const { input } = await requestAfterRestart(openai);
  expect(input.slice(2, 5)).toMatchObject([
    { type: "reasoning", summary: [], encrypted_content: sign(input[2].id) },
    { name: "first" },
    { name: "second" },
  ]);
});

test("Anthropic accepts a conversation that goes back and forth between two pages", async () => {
  const { client, vendor, register } = await startAgent(anthropic, [
    { reasoning: "Plan.", ...DONE },
  ]);
  for (const name of ["search", "pay", "search", "pay"]) {
    register(name);
    await client.sendMessage("Hi");
    client.unregisterFunction(name);
  }
  expect(vendor.refusals).toEqual([]);
  expect(vendor.requests).toHaveLength(4);
});

test("Anthropic's manual thinking rests for the turn in which history was shortened", async () => {
  const thinking = { type: "enabled", budgetTokens: 1024 };
  const model = {
    name: "anthropic:claude-sonnet-4-5",
    providerOptions: { anthropic: { thinking } },
  };
  const script = [
    { reasoning: "Plan.", calls: [call("read")] },
    { calls: [call("read")] },
    { calls: [call("read")] },
    DONE,
  ];
  const { client, vendor, register } = await startAgent(anthropic, script, {
    model,
    contextWindow: 8000,
  });
  register("read", undefined, (_, run) => (run === 3 ? "word ".repeat(8000) : "Little."));
  await client.sendMessage("Read");
  await client.sendMessage("Thanks");
  const thinks = vendor.requests.map(({ body }) => body.thinking?.type === "enabled");
  expect(thinks).toEqual([true, true, true, false, true]);
});

const CALL_TURN = [
  { reasoning: "Plan.", calls: [call("read"), call("read")] },
  { reasoning: "Review.", text: "Done." },
];

describe.each(PROVIDERS)("a long conversation with $name", (provider) => {
  test.each([4000, 5500, 7000])("stays whole in a window of %i tokens", async (contextWindow) => {
    const script = Array(30).fill(CALL_TURN).flat();
    const limits = { turnsPerMinute: 0 };
    const { client, vendor, register } = await startAgent(provider, script, {
      contextWindow,
      limits,
      database: ":memory:",
    });
    register("read", undefined, (_, run) => "word ".repeat(40 + ((run * 37) % 90)));
    for (let turn = 0; turn < 30; turn++) await client.sendMessage(`Question ${turn}.`);
    expect(vendor.refusals).toEqual([]);
    const { body, results } = vendor.requests.at(-1);
    expect([count(body, "Question 0."), count(body, "Question 29.")]).toEqual([0, 1]);
    expect(results.length).toBeGreaterThanOrEqual(2);
  });

  test("recovers when the provider says that the context has overflowed", async () => {
    const { client, vendor, register } = await startAgent(
      provider,
      Array(8).fill(CALL_TURN).flat(),
    );
    const runs = register("read", undefined, () => "word ".repeat(1000));
    for (let turn = 0; turn < 6; turn++) await client.sendMessage(`Question ${turn}.`);
    // Enough for the next question, but not for its results.
    vendor.contextSize = JSON.stringify(vendor.requests.at(-1).body).length + 3000;

    expect((await client.sendMessage("Question 6.")).content).toBe("Done.");
    expect((await client.sendMessage("Question 7.")).content).toBe("Done.");
    expect(vendor.refusals).toEqual([provider.protocol.overflow().message]);
    expect(runs).toHaveLength(16);
  });
});
