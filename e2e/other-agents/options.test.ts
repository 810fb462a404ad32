import { AgentClient } from "pagehand";
import { createAgentServer } from "pagehand/server";
import { expect, onTestFinished, test } from "vitest";
import { runCommand, startServe } from "../support/command.js";
import { serveMockAgent } from "./mock-agent.js";

const agUi = "https://agent.example/run";

test.each([
  [{ agUi: "agent.example/PRIVATE" }, "must start with http"],
  [{ agUi: undefined }, "must start with http"],
  [{ agUi: "https://ann:PRIVATE@agent.example" }, "Use model.headers"],
  [{ agUi, key: "PRIVATE" }, 'no option "model.key"'],
  [{ agUi, headers: { authorization: undefined } }, '"authorization" in model.headers'],
  [{ agUi, headers: { authorization: "PRIVATE\nPRIVATE" } }, "HTTP doesn't allow"],
  [{ agUi, headers: new Headers({ key: "PRIVATE" }) }, "plain object"],
])("bad settings %# are refused at once, and not repeated", (model, words) => {
  const create = () => createAgentServer({ model, database: ":memory:" });
  expect(create).toThrow(words);
  expect(create).not.toThrow("PRIVATE");
});

test("--agent-url serves the agent, with --model-key as its bearer token", async () => {
  const { url, requests } = await serveMockAgent([]);
  const server = await startServe([
    "--agent-url",
    url,
    "--model-key",
    "k",
    "--database",
    ":memory:",
  ]);
  const client = new AgentClient({ baseUrl: server.url });
  onTestFinished(async () => {
    client.destroy();
    await server.kill();
  });
  expect((await client.sendMessage("Go")).content).toBe("Done.");
  expect(requests[0].headers.authorization).toBe("Bearer k");
});

test("--agent-url can't be given with --model", async () => {
  const { exited, output } = runCommand(["serve", "--agent-url", agUi, "--model", "openai:gpt-5"]);
  expect(await exited).toBe(1);
  expect(output()).toContain("--agent-url takes the place of --model");
});
