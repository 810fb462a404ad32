import { describe, expect, test } from "vitest";
import { compatible, google, MODEL_OBJECTS, openai, otherObject, PROVIDERS } from "./providers.js";
import { startAgent } from "./start-agent.js";

const NOTE = { type: "object", properties: { note: { type: "string" } } };
const SAVE = { name: "save", args: { note: "Buy more tea" } };
const REASONING = "I should save this.";

const partsOf = (client) => client.getSnapshot().messages[1]?.parts;

describe.each([...PROVIDERS, ...MODEL_OBJECTS])("with $name", (provider) => {
  test("calls show before their step has ended, and don't run", async () => {
    const script = [{ calls: [SAVE, { name: "save", args: { note: "And milk" } }], end: "hang" }];
    const { client, register } = await startAgent(provider, script);
    const runs = register("save", NOTE);
    client.sendMessage("Save");
    const card = (note) => ({
      call: { functionName: "save", status: "streaming", arguments: { note } },
    });
    await expect
      .poll(() => partsOf(client), { timeout: 10_000 })
      .toMatchObject([card("Buy more tea"), card("And milk")]);
    await client.stop();
    expect([partsOf(client), runs]).toEqual([[], []]);
  });
});

describe.each(PROVIDERS)("reasoning from $name", (provider) => {
  const script = () => [
    { reasoning: REASONING, calls: [SAVE] },
    { reasoning: "It is saved.", text: "Saved", end: "hang" },
  ];

  test("is shown with showReasoning, stored and as it comes", async () => {
    const { client, vendor, register } = await startAgent(provider, script(), {
      showReasoning: true,
    });
    register("save", NOTE);
    client.sendMessage("Save");
    await expect
      .poll(() => partsOf(client), { timeout: 10_000 })
      .toMatchObject([
        { type: "reasoning", text: REASONING },
        { type: "call" },
        { type: "reasoning", text: "It is saved." },
        { type: "text", text: "Saved" },
      ]);
    await client.stop();
    expect(vendor.refusals).toEqual([]);
  });
});

test.each([compatible(), otherObject()])(
  "reasoning in think tags from $name streams",
  async (provider) => {
    const script = [{ text: `<think>${REASONING}</think>Saved`, end: "hang" }];
    const { client } = await startAgent(provider, script, { showReasoning: true });
    client.sendMessage("Save");
    await expect
      .poll(() => partsOf(client), { timeout: 10_000 })
      .toEqual([
        { type: "reasoning", text: REASONING },
        { type: "text", text: "Saved" },
      ]);
    await client.stop();
  },
);

describe.each([
  { provider: openai, asks: (body) => body.reasoning?.summary === "auto" },
  { provider: google, asks: (body) => !!body.generationConfig.thinkingConfig?.includeThoughts },
])("$provider.name is asked for its reasoning", ({ provider, asks }) => {
  test.each([true, false])("only if showReasoning is on (%s)", async (showReasoning) => {
    const { client, vendor } = await startAgent(provider, [{ text: "Hi." }], { showReasoning });
    await client.sendMessage("Hello");
    expect(asks(vendor.requests[0].body)).toBe(showReasoning);
  });
});

test("showReasoning keeps the owner's own provider options", async () => {
  const providerOptions = { openai: { reasoningEffort: "low" } };
  const option = (url, key) => ({ name: openai.option(url, key), providerOptions });
  const { client, vendor } = await startAgent({ ...openai, option }, [{ text: "Hi." }], {
    showReasoning: true,
  });
  await client.sendMessage("Hello");
  expect(vendor.requests[0].body).toMatchObject({
    store: false,
    reasoning: { effort: "low", summary: "auto" },
  });
});
