import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createAgentServer } from "pagehand/server";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { compatible, startProvider } from "../providers/providers.js";
import { pingModel, problemLogger, startAgent, temporaryFolder } from "./agents.js";
import { answerOf, connect, opening } from "./api.js";

afterEach(() => vi.unstubAllEnvs());

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

const health = (agent) => agent.fetch(new Request("http://localhost/healthz"));

test("the model and the database come from the variables that the command reads", async () => {
  const { vendor, option } = await startProvider(compatible(), [{ text: "From the variables." }]);
  const database = join(temporaryFolder(), "chat.db");
  setVariables({
    NODE_ENV: "production",
    PAGEHAND_MODEL: option.name,
    PAGEHAND_MODEL_URL: option.url,
    PAGEHAND_MODEL_KEY: option.key,
    PAGEHAND_CONTEXT_WINDOW: "4000",
    PAGEHAND_DATABASE: database,
  });
  const agent = createAgentServer();
  onTestFinished(() => agent.close());
  expect(answerOf((await connect(agent).turn(opening())).turn)).toBe("From the variables.");
  expect(vendor.requests[0].body.max_tokens).toBe(1_000);
  expect(existsSync(database)).toBe(true);
});

test("an option wins over its variable", async () => {
  const database = join(temporaryFolder(), "chat.db");
  setVariables({ PAGEHAND_MODEL: "nonsense", PAGEHAND_DATABASE: database });
  expect(answerOf((await connect(startAgent()).turn(opening())).turn)).toBe("Hi.");
  expect(existsSync(database)).toBe(false);
});

test.each([
  [{ PAGEHAND_MODEL: "nonsense" }, "is not a model"],
  [{ PAGEHAND_MODEL: " ", PAGEHAND_MODEL_KEY: "secret" }, "need PAGEHAND_MODEL"],
  [{ PAGEHAND_CONTEXT_WINDOW: "8k" }, "PAGEHAND_CONTEXT_WINDOW must be"],
  [{ "\uFEFFPAGEHAND_MODEL": "openai:x" }, "starts with a byte order mark"],
  [{ "\uFEFF# .env\nPAGEHAND_MODEL": "openai:x" }, "starts with a byte order mark"],
])("%j is refused", (variables, message) => {
  setVariables(variables);
  expect(() => startAgent({ model: undefined })).toThrow(message);
});

describe.each([
  ["no model in production", "production", { model: undefined }, "PAGEHAND_MODEL"],
  ["a database that is undefined", "development", { database: undefined }, "given, but undefined"],
])("a server with %s", (_, NODE_ENV, options, message) => {
  test("can be created, as in a build, and then says what is missing and writes nothing", async () => {
    const folder = temporaryFolder();
    const before = process.cwd();
    process.chdir(folder);
    onTestFinished(() => process.chdir(before));
    setVariables({ NODE_ENV, PAGEHAND_MODEL: "" });
    const logger = problemLogger();
    const agent = startAgent({ database: "chat.db", ...options, logger });
    expect(logger.lines).toEqual([]);

    await expect(agent.ready()).rejects.toThrow(message);
    await expect(agent.deleteUser("ann")).rejects.toThrow(message);
    const { error } = await connect(agent).turn(opening());
    expect(error).toMatchObject({
      code: "not_configured",
      message: expect.stringContaining(message),
    });
    expect((await health(agent)).ok).toBe(false);
    expect(logger.lines).toEqual([{ message: error.message }]);
    expect(readdirSync(folder)).toEqual([]);
  });
});

test("the built package reads NODE_ENV when it runs", () => {
  const entry = new URL("../../dist/server/index.js", import.meta.url);
  const code = `const { createAgentServer } = await import("${entry}");
    await createAgentServer({ database: ":memory:" }).ready();`;
  const { stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", code], {
    env: { NODE_ENV: "production" },
    encoding: "utf8",
  });
  expect(stderr).toContain("No model is set");
});

test("in production forUser may give the model, and a user who gets none is told", async () => {
  setVariables({ NODE_ENV: "production" });
  const forUser = vi.fn(() => ({ model: pingModel() }));
  const agent = startAgent({ model: undefined, forUser });
  await agent.ready();
  await agent.prepareModel();
  expect((await connect(agent).turn(opening())).turn.status).toBe("DONE");
  forUser.mockReturnValue({});
  expect((await connect(agent).turn(opening())).turn.error.message).toContain("PAGEHAND_MODEL");
});
