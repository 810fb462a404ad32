import { call, scriptedModel } from "pagehand/testing";
import { describe, expect, test } from "vitest";
import { ordersCsv, png, shownFiles } from "../support/sample-files.js";
import { byHeader, signedInAs, startAgent } from "./agents.js";
import { connect, followUp, opening, withFiles } from "./api.js";
import { describeStores } from "./stores.js";

/** A server whose model calls the tool `work` for the message "Go". */
function start(tool, options = {}) {
  const model = scriptedModel(({ userText, step }) =>
    userText === "Go" && step === 0 ? call("work") : "Done.",
  );
  const tools = [{ name: "work", description: "Works.", ...tool }];
  const agent = startAgent({ model, tools, ...options });
  return { model, agent, user: connect(agent) };
}

const outcomeOf = async (user, request) =>
  (await user.read(request)).turns[0].steps[0].calls[0].outcome;

test("a server tool gets the whole of its user's attachment, and nobody else's", async () => {
  async function handler(_params, _onProgress, { getAttachment }) {
    const opened = await getAttachment(file.id);
    return [opened.name, opened.type, (await opened.text()) === ordersCsv(50_000)];
  }
  const { agent, model } = start({ handler }, { authenticate: byHeader });
  const [ann, bob] = ["ann", "bob"].map((name) => connect(agent, signedInAs(name)));
  const { file } = await ann.upload(ordersCsv(50_000), { name: "orders.csv" });
  await ann.turn(withFiles(opening("Go"), file));
  await bob.turn(opening("Go"));

  expect(model.requests[1].results[0].result).toEqual(["orders.csv", "text/csv", true]);
  expect(model.requests[3].results[0].error).toBe("This file doesn't exist.");
});

describeStores((create) => {
  test("a server tool's files are kept with the conversation, and the model sees its image", async () => {
    const report = new File(["\ufeffa,b\r\n"], "report.csv", { type: "text/csv" });
    const handler = () => ({ chart: new Blob([png()]), downloads: [report] });
    const { model, user } = start({ handler }, { database: (await create()).database });
    const request = opening("Go");
    await user.turn(request);

    const { result, files } = await outcomeOf(user, request);
    expect(files).toMatchObject([{ mediaType: "image/png" }, { name: "report.csv", size: 8 }]);
    expect(result).toEqual({ chart: files[0], downloads: [files[1]] });
    expect(model.requests[1].results[0].result).toEqual(result);
    expect(shownFiles(model.requests[1])).toMatchObject([{ bytes: png() }]);
    expect(await (await user.download(files[1])).arrayBuffer()).toEqual(await report.arrayBuffer());
    await user.remove(request);
    expect((await user.download(files[1])).status).toBe(404);
  });
});

test.each([
  ["file_too_large", { fileBytes: 1_000 }],
  ["daily_budget", { storedBytesPerDayPerUser: 50_000 }],
])("a file that meets %s is reported as missing, and the call as done", async (code, limits) => {
  const handler = () => new File(["x".repeat(60_000)], "report.txt");
  const { model, user } = start({ handler }, { limits });
  await user.turn(opening("Go"));
  expect(model.requests[1].results).toMatchObject([
    { status: "success", unsavedFiles: [{ name: "report.txt", code }] },
  ]);
});

describe.each(["a server tool", "a page's function"])("with toModelOutput, %s", (kind) => {
  const rows = Array.from({ length: 5_000 }, (_, id) => ({ id, phone: "hidden-555" }));

  /** Runs one turn, whose result has the rows and an image. */
  async function run(script) {
    const model = scriptedModel([call(kind === "a server tool" ? "work" : "ping"), ...script]);
    const tool = {
      name: "work",
      description: "Works.",
      handler: () => ({ rows, map: new Blob([png()]) }),
      toModelOutput: (result) => `${result.rows.length} rows`,
    };
    const agent = startAgent({ model, tools: [tool], limits: { historyTokens: 2_000 } });
    const user = connect(agent);
    const request = opening();
    if ((await user.turn(request)).turn.status === "WAITING") {
      const map = (await user.upload(png(), { for: "result" })).file;
      const outcome = {
        status: "success",
        result: { rows, map },
        files: [map],
        modelOutput: "5000 rows",
      };
      await user.turn({ ...request.ids, results: { [`${request.turnId}_0`]: outcome } });
    }
    return { model, user, request };
  }

  test("tells the model only that, and its card gets the whole after a reload", async () => {
    const { model, user, request } = await run(["Done."]);
    expect(model.requests[1].results).toEqual([{ status: "success", result: "5000 rows" }]);
    expect(shownFiles(model.requests[1])).toEqual([]);
    const { result, files } = await outcomeOf(user, request);
    expect(result).toEqual({ rows, map: files[0] });
  });

  test("keeps the rest from the model when it reads the result again, and after an edit", async () => {
    const reread = call("call_function", {
      name: "history:read_result",
      arguments: { id: "0.0.0" },
    });
    const { model, user, request } = await run([reread, "Done.", "Edited."]);
    const edit = followUp(request);
    await user.turn({ ...edit, message: { ...edit.message, replaces: request.turnId } });
    for (const { messages } of model.requests.slice(2)) {
      expect(JSON.stringify(messages.at(-1))).toContain("5000 rows");
      expect(JSON.stringify(messages)).not.toContain("hidden-555");
    }
    expect(model.requests).toHaveLength(4);
  });

  test("keeps the rest out of a summary", async () => {
    const { model, user, request } = await run(Array(5).fill("Done."));
    for (let count = 0; count < 4; count++) await user.turn(followUp(request, "word ".repeat(900)));
    expect(model.summaryRequests[0].userText).toContain("5000 rows");
    expect(JSON.stringify(model.summaryRequests)).not.toContain("hidden-555");
  });
});
