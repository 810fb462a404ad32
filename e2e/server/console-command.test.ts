import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { defineRegistry } from "pagehand";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { runCommand, startServe } from "../support/command.js";
import { until } from "../support/until.js";
import { startAgent, temporaryFolder } from "./agents.js";
import { connect, opening } from "./api.js";
import { byStaffHeader, staffOf } from "./console-api.js";
import { describeStores, sqliteFile } from "./stores.js";

function start(args, cwd = temporaryFolder()) {
  const command = runCommand(args, { cwd });
  onTestFinished(async () => void (await command.kill()));
  return command;
}

/** `fetch` doesn't let a program set the Host. */
const statusWithHost = (url, host) =>
  new Promise((resolve, reject) => {
    get(url, { headers: { host } }, (response) => resolve(response.resume().statusCode)).on(
      "error",
      reject,
    );
  });

describeStores((create) => {
  test("pagehand console opens only at its address, and runs no turn", async () => {
    const { database, query } = await create();
    const agent = startAgent({ database });
    await connect(agent).turn(opening("ping"));
    await agent.close();
    // A server would end this turn as soon as it started.
    await query("update pagehand_turns set due_at = 1");

    // Prices alone, as in the config of a server whose console is behind --console-password.
    const folder = temporaryFolder();
    const config = { console: { prices: { "*": { input: 1, output: 2 } }, currency: "EUR" } };
    writeFileSync(join(folder, "config.mjs"), `export default ${JSON.stringify(config)}`);

    const command = start(["console", "--database", database, "--config", "config.mjs"], folder);
    await until(() => command.output().includes("Ctrl+C"));
    const [url, origin, secret] = /(http:\/\/127\.0\.0\.1:\d+)\/([\w-]{32})\/console/.exec(
      command.printed.stdout,
    );
    expect((await fetch(url)).status).toBe(200);
    expect(await (await fetch(`${url}/api/session`)).json()).toMatchObject({ currency: "EUR" });
    const { conversations } = await (await fetch(`${url}/api/conversations`)).json();
    expect(conversations).toMatchObject([{ title: "ping", status: "WAITING" }]);

    for (const path of ["/console/api/session", `/${"x".repeat(32)}/console/api/session`])
      expect((await fetch(origin + path)).status).toBe(403);
    expect(await statusWithHost(`${url}/api/session`, "rebound.example")).toBe(403);
    expect((await fetch(`${origin}/${secret}/chat/v1/conversations`)).status).toBe(404);

    expect(await command.kill()).toBe(0);
    expect(command.output().split(secret)).toHaveLength(2);
    expect(await query("select status from pagehand_turns")).toEqual([{ status: "WAITING" }]);
  });

  test("it puts no tables in a database that isn't Pagehand's", async () => {
    const { database, query } = await create();
    await query("create table invoices (id integer)");
    const command = start(["console", "--database", database]);
    expect(await command.exited).toBe(1);
    expect(command.output()).toContain("There is no Pagehand database at");
    await expect(query("select version from pagehand_schema")).rejects.toThrow("pagehand_schema");
  });
});

test("it makes no file after a typo", async () => {
  const folder = temporaryFolder();
  const command = start(["console", "--database", "data/pagehnad.db"], folder);
  expect(await command.exited).toBe(1);
  expect(command.output()).toContain("There is no Pagehand database at data/pagehnad.db.");
  expect(readdirSync(folder)).toEqual([]);
});

test("pagehand serve has a console behind --console-password", async () => {
  const password = "a long pass: ünique";
  const flags = ["--database", ":memory:", "--model", "openai:none", "--model-key", "none"];
  const server = await startServe([...flags, "--console-password", password]);
  onTestFinished(async () => void (await server.kill()));
  const open = (given, headers = {}) =>
    fetch(`${server.url}/console/api/session`, {
      headers: {
        authorization: `Basic ${Buffer.from(`me:${given}`).toString("base64")}`,
        ...headers,
      },
    });

  const asked = await fetch(`${server.url}/console`);
  expect([asked.status, asked.headers.get("www-authenticate")]).toEqual([
    401,
    expect.stringMatching(/^Basic /),
  ]);
  expect((await open("wrong")).status).toBe(401);
  expect((await open(password)).status).toBe(200);
  expect((await open(password, { "sec-fetch-site": "cross-site" })).status).toBe(403);

  const short = start(["serve", ...flags, "--console-password", "secret"]);
  expect(await short.exited).toBe(1);
  expect(short.output()).toContain("at least 16 characters");
});

/** Two turns, of which the second looks an order up, tries a function that is missing, and refunds. */
async function storeConversation(database) {
  const model = scriptedModel([
    call("order.find", { query: "mug" }),
    "You have order #12.",
    call("order.find", { query: "#12" }),
    call("order.cancel"),
    call("order.refund", { id: "012", filter: { $gt: 1 }, undeclared: true }),
    "Refunded.",
  ]);
  const console = { authorize: byStaffHeader };
  const registry = defineRegistry({ name: "Shop" });
  const { client, server, close } = createTestAgent({
    model,
    database,
    console,
    logger: silentLogger,
    client: { registry },
  });
  onTestFinished(close);
  const takes = (properties) => ({ type: "object", properties });
  registry.createGroup({
    name: "order",
    description: "The user's orders",
    functions: [
      {
        name: "find",
        description: "Finds",
        parameters: takes({ query: { type: "string" } }),
        readOnly: true,
        handler: () => ({ id: "012" }),
      },
      {
        name: "refund",
        description: "Refunds",
        parameters: takes({ id: { type: "string" }, filter: { type: "object" } }),
        confirm: () => "Refund it?",
        handler: () => "done",
      },
    ],
  });
  client.on("function:awaiting-approval", (call) => client.approveFunction(call.invocationId));
  client.setContext("plan", { description: "What they pay for", data: "gold" });
  await client.sendMessage("Which order had the mug?");
  const { id, conversationId } = await client.sendMessage("“Refund” it: #12\n# now");
  const save = () =>
    staffOf(server, "owner").get(`conversations/${conversationId}/turns/${id}/case`);
  return { save, asked: model.requests[2] };
}

test("a saved case runs as it is, and the model gets the history and context that it had", async () => {
  const { save, asked } = await storeConversation(":memory:");
  const { yaml, notes } = await save();
  expect(notes.join()).toContain('The model tried "order.cancel"');

  const folder = temporaryFolder();
  writeFileSync(join(folder, "case.yaml"), yaml);
  writeFileSync(
    join(folder, "config.mjs"),
    `import { writeFileSync } from "node:fs";
     import { call, scriptedModel } from "${new URL("../../dist/testing/index.js", import.meta.url)}";
     export const model = scriptedModel([
       (request) => (writeFileSync("request.json", JSON.stringify(request)), call("order.find")),
       ({ results }) => call("order.refund", results[0].result),
     ]);`,
  );
  const command = start(["eval", "case.yaml", "--config", "config.mjs", "--json"], folder);
  expect(await command.exited, command.output()).toBe(0);
  expect(JSON.parse(command.printed.stdout).cases).toMatchObject([
    { calls: [{ name: "order.refund", arguments: { id: "012" } }], rightArguments: true },
  ]);

  const again = JSON.parse(readFileSync(join(folder, "request.json"), "utf8"));
  const gist = ({ role, parts, results }) => [
    role,
    parts?.map(({ text, name, arguments: args }) => text ?? [name, args]),
    results?.map(({ content }) => content),
  ];
  expect(again.messages.map(gist)).toEqual(asked.messages.map(gist));
  expect(again.tools).toEqual(asked.tools);
  expect(JSON.stringify(again.tools)).toContain("Refunds [asks approval]");
  expect(again.messages.at(-1).context).toContain('plan (What they pay for): "gold"');
  expect(again.messages.at(-1).context).toContain(/Now: .*/.exec(asked.messages.at(-1).context)[0]);
});

test("a case whose functions are no longer stored says what to fill in", async () => {
  const { database, query } = sqliteFile();
  const { save } = await storeConversation(database);
  await query("delete from pagehand_catalogs");
  const { yaml } = await save();
  expect(yaml).toMatch(/^# Fill in functions: /m);
  expect(yaml).toContain('functions: "./functions.js"');
});
