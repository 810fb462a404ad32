import { defineRegistry } from "pagehand";
import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { calling, startAgent } from "../../../e2e/support/test-agent.js";

const fn = (name, description, more = {}) => ({ name, description, handler: () => null, ...more });
const fillers = Array.from({ length: 40 }, (_, n) =>
  fn(`report${n}`, "Shows at least one report, yes or no"),
);
const backOffice = (...functions) =>
  defineRegistry({
    name: "Back office",
    persona: "You help the staff.",
    groups: [{ name: "order", functions: [...fillers, ...functions] }],
  });
const refund = fn("refund", "Refunds an order", { confirm: () => "Sure?" });

/** What the model is told when its first call leads to the back office. */
async function afterNavigation(options = {}) {
  const { client, model } = startAgent([call("open"), "Done."], options);
  const open = () => void client.addRegistry(backOffice(refund));
  client.registerFunction("open", open, { description: "Opens the back office" });
  await client.sendMessage("Refund order 7");
  return model.requests[1].results[0].pageUpdate;
}

test("a new page brings its role, and the functions that fit the message", async () => {
  const update = await afterNavigation();
  expect(update).toContain("You help the staff.");
  expect(update).toContain("order.refund(");
  expect(update).toContain("A page load ends it");
});

test("a new page's role yields to the server's options", async () => {
  expect(await afterNavigation({ ignorePersona: true })).not.toContain("the staff");
  expect(await afterNavigation({ instructions: "Be formal." })).toContain("those hold");
});

test("tools, matches and docs mark what is read-only and what asks for approval", async () => {
  const tools = [fn("wipe", "Wipes", { requiresApproval: true })];
  const { client, model } = startAgent(calling(["read_docs", { path: "order.refund" }]), { tools });
  client.addRegistry(backOffice(refund));
  client.registerFunction("look", () => null, { description: "Looks", readOnly: true });
  await client.sendMessage("Refund it");

  const [first, second] = model.requests;
  const described = (name) => first.tools.find((tool) => tool.name === name).description;
  expect(described("look")).toBe("Looks [read-only]");
  expect(described("wipe")).toContain("Wipes [asks approval]");
  expect(JSON.stringify(first.messages)).toContain("Refunds an order [asks approval]");
  expect(second.results[0].result).toContain("Asks approval");
});

test.each([
  ["yes, do it", false],
  ["No, the second one", false],
  ["Fax my lease", false],
  ["yes, the report", true],
])("%j brings matches: %s", async (message, hasMatches) => {
  const { client, model } = startAgent(["Done."]);
  client.addRegistry(backOffice());
  await client.sendMessage(message);
  expect(JSON.stringify(model.requests[0].messages).includes("order.report")).toBe(hasMatches);
});

test("a tool's result is described as a type, which is whole even when shortened", async () => {
  const { client, model } = startAgent(["Done."], { client: { scripts: true } });
  const fields = Array.from({ length: 200 }, (_, n) => [`field${n}`, z.string()]);
  const register = (name, zodSchema) =>
    client.registerFunction(name, () => null, { description: "Gets", returns: { zodSchema } });
  register("small", z.array(z.object({ id: z.int(), note: z.string().optional() })));
  register("wide", z.object(Object.fromEntries(fields)));
  await client.sendMessage("Go");

  const described = (name) =>
    model.requests[0].tools.find((tool) => tool.name === name).description;
  expect(described("small")).toBe("Gets\nReturns: Array<{ id: integer, note?: string }>");
  expect(described("wide")).toMatch(/more \}\n\/\/ Shortened\. In full: \/functions\/wide\.md$/);
});

test("half an emoji, from the page or the model, reaches no request", async () => {
  const half = "😀".slice(0, 1);
  const { client, model } = startAgent([
    { ...call("pick", { [half]: half }), text: half },
    "Done.",
  ]);
  const parameters = { type: "object", properties: { mood: { description: half, enum: [half] } } };
  const functions = [...fillers, fn("refund", `Refunds ${half}`, { parameters })];
  const groups = [{ name: "order", description: half, functions }];
  client.addRegistry(defineRegistry({ name: half, persona: half, groups }));
  client.registerFunction("pick", () => half, { description: half, parameters });
  await client.sendMessage("Refund it");

  const { system, tools, messages } = model.requests[1];
  const body = JSON.stringify({ system, tools, messages });
  expect(body).toContain("Refunds \uFFFD");
  // A result is JSON text, in which the half is six harmless characters.
  expect(body).not.toMatch(/(?<!\\)\\ud83d/);
});
