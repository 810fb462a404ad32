import { createTestAgent, scriptedModel } from "pagehand/testing";
import { onTestFinished } from "vitest";
import { silentLogger } from "./agent.js";

/** An in-process agent on a scripted model, closed when the test ends. */
export function startAgent(script, options = {}) {
  const model = scriptedModel(script);
  const agent = createTestAgent({ model, logger: silentLogger, ...options });
  onTestFinished(() => agent.close());
  return { ...agent, model };
}

/** A script that makes these calls in each turn's first step, and then answers. */
export const calling =
  (...calls) =>
  ({ step }) =>
    step === 0 ? { calls: calls.map(([name, args]) => ({ name, arguments: args })) } : "Done.";

/** Has the model call one function with each of the arguments. Returns what the model was told. */
export async function callWith(fn, ...argumentList) {
  const { client, model } = startAgent(calling(...argumentList.map((args) => ["run", args])));
  client.registerFunction("run", fn.handler ?? ((params) => params), {
    description: "Runs",
    ...fn,
  });
  await client.sendMessage("Go");
  return model.requests[1].results;
}

/** Collects a client's events as `[name, payload]`. */
export function recordEvents(client, ...names) {
  const events = [];
  for (const name of names) client.on(name, (payload) => events.push([name, payload]));
  return events;
}
