import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { startAgent } from "../support/test-agent.js";
import { cacheBreaks, resultsOf, rows, textOf, userMessages } from "./requests.js";

/** The call that a cut result's note asks for. */
const pointerIn = ({ note }) => JSON.parse(/\{.*\}/.exec(note)[0]);
const reading = (args) => call("call_function", { name: "history:read_result", arguments: args });

test("a cleared result keeps its status and start, and is read again in pages without running", async () => {
  const pages = [];
  const script = (request) => {
    if (request.userText !== "Again") return request.step === 0 ? call("list") : "Done.";
    const pointer = pointerIn(resultsOf(request)[0]);
    if (request.step === 0) return call("call_function", pointer);
    const [{ result, note }] = request.results;
    pages.push(result);
    const offset = /"offset": (\d+)/.exec(note)?.[1];
    return offset ? reading({ ...pointer.arguments, offset: Number(offset) }) : "Read.";
  };
  const { client, model } = startAgent(script);
  let runs = 0;
  const listed = (run) => rows(45_000, `${'😀"é'.repeat(200)} ${run}`);
  client.registerFunction("list", () => listed(runs++), { description: "Lists" });
  for (let turn = 0; turn < 6; turn++) await client.sendMessage("List");

  const [first] = resultsOf(model.requests.at(-1));
  expect(first).toMatchObject({ status: "success", result: expect.stringContaining("ord_1000") });
  expect(JSON.stringify(first).length).toBeLessThan(500);
  expect(userMessages(model.requests.at(-1))).toHaveLength(6);

  await client.sendMessage("Again");
  expect(pages.length).toBeGreaterThan(1);
  expect(JSON.parse(pages.join(""))).toEqual({ status: "success", result: listed(0) });
  expect([runs, model.summaryRequests.length]).toEqual([6, 0]);
});

test("an id reaches only its own conversation, and a wrong one is explained", async () => {
  const { client, connect, model } = startAgent(({ step, userText }) => {
    if (step > 0) return "Done.";
    return userText === "List" ? call("list") : reading(JSON.parse(userText));
  });
  const read = async (from, args) => {
    await from.sendMessage(JSON.stringify(args));
    return model.requests.at(-1).results[0];
  };
  client.registerFunction("list", () => "private", { description: "Lists" });
  await client.sendMessage("List");
  expect((await read(client, { id: "0.0.0" })).result).toContain("private");
  expect((await read(connect(), { id: "0.0.0" })).code).toBe("no_such_result");
  expect((await read(client, { id: "999999999.0.0" })).code).toBe("no_such_result");
  for (const args of [
    {},
    { id: "first" },
    { id: "0.0.0", offset: -1 },
    { id: "0.0.0", offset: 999 },
  ])
    expect((await read(client, args)).code).toBe("invalid_arguments");
});

test("a turn keeps all of its own results for as long as the model can take them", async () => {
  const { client, model } = startAgent(({ step }) => (step < 6 ? call("list") : "Done."));
  client.registerFunction("list", () => rows(45_000), { description: "Lists" });
  await client.sendMessage("Compare them all");
  expect(resultsOf(model.requests.at(-1)).map(({ result }) => result)).toEqual(
    Array(6).fill(rows(45_000)),
  );
  expect(cacheBreaks(model.requests)).toEqual([]);
});

test("in a full window, results are cleared before the previous turn or the newest result goes", async () => {
  const { client, model } = startAgent(({ step }) => (step < 5 ? call("list") : "Done."), {
    contextWindow: 16_000,
  });
  client.registerFunction("list", () => rows(12_000), { description: "Lists" });
  await client.sendMessage("First");
  await client.sendMessage("Second");
  const last = model.requests.at(-1);
  expect(textOf(last)).toMatch(/First.*Second/);
  expect(resultsOf(last)[5].note).toContain("history:read_result");
  for (const { results } of model.requests.filter(({ step }) => step > 0))
    expect(results[0].result).toEqual(rows(12_000));
  expect(model.summaryRequests).toEqual([]);
});
