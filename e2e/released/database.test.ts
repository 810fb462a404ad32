// Waiting turns are answered as a page of the released commit does it, which is still open.
import { Readable } from "node:stream";
import { AgentClient } from "pagehand";
import { expect, onTestFinished, test } from "vitest";
import { answerOf, connect, followUp } from "../server/api.js";
import { describeStores } from "../server/stores.js";
import { FOUR_THINGS, historyFor, openRecording, outlineMessage } from "./recording.js";

const stored = (area, ending) =>
  JSON.parse(Object.entries(area).find(([key]) => key.endsWith(ending))[1]);

function clientOf({ url, tabs }, name) {
  const identity =
    name === "visitor"
      ? { visitorSecret: stored(tabs.visitor.localStorage, ":visitor") }
      : { headers: { cookie: `user=${name}` } };
  const client = new AgentClient({ baseUrl: `${url}/agent`, ...identity });
  onTestFinished(() => client.destroy());
  return client;
}

const conversationOf = ({ tabs }, name) =>
  stored(tabs[name].sessionStorage, "/agent:0").conversationId;

/** The user's waiting turn, and a way to send it news with the stored catalog's key alone. */
async function waitingTurn(app, name) {
  const { sessionStorage, localStorage, databases } = app.tabs[name];
  const [{ conversationId, turnId }] = stored(sessionStorage, ":outbox");
  const page = {
    journal: databases[0].stores.turns[turnId].id,
    catalogKey: stored(localStorage, ":catalogs")[0],
  };
  const user = connect(app.agent, { headers: { cookie: `user=${name}` } });
  const { turns } = await user.read({ conversationId });
  const send = async (news) => (await user.turn({ conversationId, turnId, page, ...news })).turn;
  return { calls: turns[0].steps[0].calls, journal: page.journal, send };
}

const success = (result) => ({ status: "success", result });

describeStores((create) => {
  test("finished, failed and stopped turns are listed and shown, to their owner only", async () => {
    const app = await openRecording(await create());
    const client = clientOf(app, "visitor");
    const id = conversationOf(app, "visitor");
    expect(await client.getConversations()).toMatchObject([{ id, title: "Save it" }]);
    const messages = await client.getMessages(id);
    expect(messages.map(outlineMessage)).toEqual([
      "user | DONE | Save it",
      "assistant | DONE | Working. | save=success | Done.",
      "user | DONE | Fail",
      "assistant | ERROR",
      "user | DONE | Hold on",
      "assistant | CANCELED | Working. | hold=cancelled",
    ]);
    expect(messages[1].parts[1].call).toMatchObject({
      arguments: { key: "first" },
      result: "saved first",
    });
    expect(messages[3].error).toMatchObject({ code: "model_refused", message: "Refused." });
    await expect(clientOf(app, "midStep").getMessages(id)).rejects.toMatchObject({
      statusCode: 404,
    });
  });

  test("a new message gives the model the whole conversation", async () => {
    const app = await openRecording(await create());
    const conversationId = conversationOf(app, "visitor");
    const reply = await clientOf(app, "visitor").sendMessage("And now?", { conversationId });
    expect(reply.content).toBe("Done.");
    // The model may also be told how a turn ended, in words that are free to change.
    const history = historyFor(app.model, "And now?").filter(
      (entry) => typeof entry !== "string" || ["Working.", "Done."].includes(entry),
    );
    expect(history).toMatchObject([
      { user: "Save it" },
      "Working.",
      { call: "save", key: "first" },
      success("saved first"),
      "Done.",
      { user: "Fail" },
      { user: "Hold on" },
      "Working.",
      { call: "hold", key: "held" },
      { status: "cancelled", error: expect.stringContaining("may have taken effect") },
      { user: "And now?" },
    ]);
  });

  test("an old answer can be rated and written again, and an edit tells what old turns did", async () => {
    const app = await openRecording(await create());
    const client = clientOf(app, "visitor");
    const id = conversationOf(app, "visitor");
    await client.openConversation(id);
    const [question, answer] = client.getSnapshot().messages;
    await client.sendFeedback(answer.id, { rating: "up" });
    expect((await client.getMessages(id))[1].feedback).toEqual({ rating: "up" });
    expect(outlineMessage(await client.regenerate())).toBe(
      "assistant | DONE | Working. | hold=cancelled | Done.",
    );

    await client.renameConversation(id, "Renamed");
    await client.editMessage(question.id, "Start over");
    expect((await client.getMessages(id))[0].standingActions).toEqual([
      { functionName: "save", effect: "done", count: 1 },
      { functionName: "hold", effect: "possibly-done", count: 1 },
    ]);
    expect(await client.getConversations()).toMatchObject([{ title: "Renamed" }]);
  });

  test("feedback that came from AGO's widget is listed", async () => {
    const { database, query } = await create();
    const extra = { feedback: { rating: "negative", reasons: ["incomplete"], comment: "Short" } };
    const withFeedback = (dump) =>
      dump.replace('"text":"Save it"', `"extra":${JSON.stringify(extra)},$&`);
    const app = await openRecording({ database, query: (dump) => query(withFeedback(dump)) });
    expect(await Readable.from(app.agent.listFeedback()).toArray()).toMatchObject([
      { ...extra.feedback, rating: "down", question: "Save it", answer: "Done." },
    ]);
  });

  test("a page that is still open goes on after an edit elsewhere", async () => {
    const app = await openRecording(await create());
    const { calls, send } = await waitingTurn(app, "midStep");
    const client = clientOf(app, "midStep");
    const conversationId = conversationOf(app, "midStep");
    await client.openConversation(conversationId);
    await client.editMessage(client.getSnapshot().messages[0].id, "Start over");

    expect((await send({ results: { [calls[1].id]: success(1) } })).status).toBe("CANCELED");
    const page = connect(app.agent, { headers: { cookie: "user=midStep" } });
    expect((await page.turn(followUp({ conversationId }))).turn.status).toBe("DONE");
    const { turns } = await page.ask("GET", `/conversations/${conversationId}?from=1`);
    expect(turns).toMatchObject([{ position: 1, text: "And again" }]);
  });

  test("a turn that waits for the page finishes, without running its finished call again", async () => {
    const app = await openRecording(await create());
    const { calls, journal, send } = await waitingTurn(app, "midStep");
    expect(calls).toMatchObject([
      { name: "lookUp", state: "finished" },
      ...["save", "hold", "save"].map((name) => ({ name, state: "pending", journal })),
    ]);
    const results = Object.fromEntries(calls.slice(1).map(({ id }, n) => [id, success(n)]));
    const turn = await send({ results });
    expect([turn.status, answerOf(turn)]).toEqual(["DONE", "Working.Done."]);
    expect(historyFor(app.model, "Do four things")).toMatchObject([
      ...FOUR_THINGS,
      ...[0, 1, 2].map(success),
    ]);
    const { tools } = app.model.requests.find(({ userText }) => userText === "Do four things");
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["save", "lookUp"]));
    expect(app.ran).toEqual([]);
  });

  test("a turn that waits for scripts still has their code, and finishes", async () => {
    const app = await openRecording(await create());
    const { calls, send } = await waitingTurn(app, "scripts");
    expect(calls.map(({ code }) => code)).toEqual([
      expect.stringContaining("rtcAgent.hold"),
      expect.stringContaining("not begun"),
    ]);
    const [{ results }] = stored(app.tabs.scripts.sessionStorage, ":outbox");
    const turn = await send({ results: { ...results, [calls[1].id]: success("added") } });
    expect(turn.status).toBe("DONE");
    const [interrupted, second] = historyFor(app.model, "Run two scripts").slice(-2);
    expect([interrupted, second]).toMatchObject([{ status: "unknown" }, success("added")]);
    expect(JSON.stringify(interrupted)).toMatch(/notes\.add.*hold/);
  });

  test("a server tool that waits for approval runs once it is approved, and only once", async () => {
    const app = await openRecording(await create());
    const { calls, send } = await waitingTurn(app, "serverApproval");
    expect(calls).toMatchObject([{ name: "refund", state: "awaiting-approval" }]);
    expect([(await send({})).status, app.ran]).toEqual(["WAITING", []]);
    const approval = { approved: [calls[0].id] };
    expect((await send(approval)).status).toBe("DONE");
    expect((await send(approval)).status).toBe("DONE");
    expect(app.ran).toEqual(["order 7"]);
    expect(historyFor(app.model, "Refund me").at(-1)).toMatchObject(success("refund order 7"));
  });

  test("a turn whose server was killed in mid-answer is taken over", async () => {
    const app = await openRecording(await create());
    const client = clientOf(app, "running");
    const outline = async () =>
      (await client.getMessages(conversationOf(app, "running"))).map(outlineMessage);
    await expect.poll(outline).toEqual(["user | DONE | Think", "assistant | DONE | Done."]);
  });
});
