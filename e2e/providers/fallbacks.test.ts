import { ModelError } from "pagehand/server";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { silentLogger } from "../support/agent.js";
import { anthropic, compatible, google, openai, startProvider } from "./providers.js";

function startClient(model, options = {}) {
  const agent = createTestAgent({ model, logger: silentLogger, ...options });
  onTestFinished(() => agent.close());
  const save = vi.fn(() => "saved");
  agent.client.registerFunction("save", save, { description: "Saves" });
  return { client: agent.client, save };
}

const failure = (code) => new ModelError(code, "No.", { retryAfterMs: 1 });
const failing = (code) => scriptedModel(() => Promise.reject(failure(code)));
const saying = (text) => scriptedModel(() => text);

test.each([
  "unavailable",
  "rate_limited",
  "unauthorized",
  "rejected",
  "not_configured",
  "context_overflow",
])("after %s the next model answers at once", async (code) => {
  const first = failing(code);
  const { client } = startClient([first, saying("Second.")]);
  expect((await client.sendMessage("Go")).content).toBe("Second.");
  expect(first.requests).toHaveLength(1);
});

test("the next model takes only the step that failed, and none of the text before it stays", async () => {
  const first = scriptedModel([
    call("save"),
    async ({ onText }) => {
      onText("Half a sent");
      await vi.waitFor(() => expect(client.getSnapshot().messages[1].content).toBe("Half a sent"));
      throw failure("unavailable");
    },
    "First again.",
  ]);
  const second = scriptedModel([({ results }) => `It is ${results[0].result}.`]);
  const { client, save } = startClient([first, second]);
  expect((await client.sendMessage("Go")).content).toBe("It is saved.");
  expect((await client.sendMessage("More")).content).toBe("First again.");
  expect(JSON.stringify(first.requests[2].messages)).not.toContain("Half");
  expect(save).toHaveBeenCalledOnce();
});

test("a content filter's decision isn't taken to the next model", async () => {
  const second = saying("Second.");
  const { client } = startClient([failing("filtered"), second]);
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_filtered" });
  expect(second.requests).toEqual([]);
});

test("a broken fallback doesn't cost the first model its retries", async () => {
  const first = scriptedModel([() => Promise.reject(failure("unavailable")), "First."]);
  const { client } = startClient([first, failing("unauthorized")]);
  expect((await client.sendMessage("Go")).content).toBe("First.");
});

test("when all fail, each has had its tries, and the user is told to try again", async () => {
  const models = [failing("rejected"), failing("unavailable"), failing("unavailable")];
  const { client } = startClient(models, { limits: { modelRetries: 2 } });
  await expect(client.sendMessage("Go")).rejects.toMatchObject({ code: "model_unavailable" });
  expect(models.map(({ requests }) => requests.length)).toEqual([1, 3, 3]);
});

test("a model that was slow to fail is asked last for a minute", async () => {
  const now = performance.now.bind(performance);
  let skipped = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + skipped);
  onTestFinished(() => clock.mockRestore());
  const first = scriptedModel([
    () => {
      skipped += 20_000;
      throw failure("unavailable");
    },
    "First.",
  ]);
  const { client } = startClient([first, saying("Second.")]);
  await client.sendMessage("One");
  expect((await client.sendMessage("Two")).content).toBe("Second.");
  skipped += 60_000;
  expect((await client.sendMessage("Three")).content).toBe("First.");
});

test("a fallback with a smaller window gets a history that fits, and writes the summary", async () => {
  let isDown = false;
  const answer = () => (isDown ? Promise.reject(failure("unavailable")) : "Noted.");
  const first = scriptedModel(answer, { summarize: answer });
  const second = scriptedModel(() => "Second.", { summarize: "They sent lists." });
  const { client } = startClient([first, Object.assign(second, { contextWindow: 6_000 })]);
  for (let count = 0; count < 8; count++) await client.sendMessage("word ".repeat(800));
  isDown = true;
  expect((await client.sendMessage("Go")).content).toBe("Second.");
  const [{ messages, maxOutputTokens }] = second.requests;
  expect(messages.length).toBeLessThan(10);
  expect(messages[0].context).toContain("They sent lists.");
  expect(maxOutputTokens).toBe(1_500);
});

test("the same model under another key isn't given the first one's signed reasoning", async () => {
  const first = scriptedModel([call("save"), () => Promise.reject(failure("rate_limited"))]);
  const second = saying("Done.");
  await startClient([first, second]).client.sendMessage("Go");
  expect([first.requests[1], second.requests[0]].map(({ messages }) => messages[1].stale)).toEqual([
    false,
    true,
  ]);
});

test("a model that can't write summaries keeps its steps, and the next writes them", async () => {
  const first = scriptedModel(() => "First.", {
    summarize: () => Promise.reject(failure("would_act")),
  });
  const second = scriptedModel([], { summarize: "They sent lists." });
  const { client } = startClient([first, second], { limits: { historyTokens: 3_000 } });
  for (let count = 0; count < 6; count++) await client.sendMessage("word ".repeat(800));
  expect(first.requests.at(-1).messages[0].context).toContain("They sent lists.");
  expect(second.requests).toEqual([]);
});

test.each([
  ["takes", {}, 1],
  ["doesn't take", { sight: undefined }, 0],
])("an image outlasts a step by a fallback that %s images", async (_, traits, shown) => {
  const png =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  const first = scriptedModel([() => Promise.reject(failure("unavailable")), "First."]);
  const second = Object.assign(saying("Second."), traits);
  const { client } = startClient([first, second]);
  await client.sendMessage("Look", {
    attachments: [new File([Buffer.from(png, "base64")], "dot.png")],
  });
  await client.sendMessage("Again");
  const images = ({ messages }) => messages[0].parts.filter(({ data }) => data === png).length;
  expect([second.requests[0], first.requests[1]].map(images)).toEqual([shown, 1]);
});

test("settings that forUser writes anew are one model, which remembers its learned limits", async () => {
  const { vendor, option } = await startProvider(compatible(), [
    { reasoning: "Plan.", text: "Hi." },
  ]);
  const { client } = startClient(saying("No."), { forUser: () => ({ model: [{ ...option }] }) });
  await client.sendMessage("One");
  await client.sendMessage("Two");
  expect(vendor.requests.map(({ body }) => body.max_tokens)).toEqual([8_192, 32_000]);
});

const PROVIDERS = [openai, anthropic, google, compatible()];
const CALL = { reasoning: "Plan.", calls: [{ name: "save", args: {} }] };

describe.each(PROVIDERS)("from $name", (one) => {
  test.each(PROVIDERS.filter((other) => other !== one))(
    "a turn with reasoning goes to $name and back",
    async (other) => {
      const first = await startProvider(one, [CALL, { fail: 500 }, { text: "Done." }]);
      const second = await startProvider(other, [CALL]);
      const { client, save } = startClient([first.option, second.option]);
      expect((await client.sendMessage("Go")).content).toBe("Done.");
      expect(save).toHaveBeenCalledTimes(2);
      expect([first, second].map(({ vendor }) => vendor.requests.length)).toEqual([3, 1]);
    },
  );
});
