import { ModelError } from "pagehand/server";
import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { startAgent } from "./agents.js";
import { answering, answerOf, connect, followUp, opening, pageWith } from "./api.js";
import { describeStores } from "./stores.js";

function failure(code = "unavailable") {
  return ({ onText }) => {
    onText("Half an ans");
    throw new ModelError(code, "No.");
  };
}

const retrying = (start, { revision }, page = pageWith()) => ({
  ...start.ids,
  retry: revision,
  page,
});

/** A turn whose call succeeded, and whose next step failed. */
async function failAfterCall(script, options = {}) {
  const model = scriptedModel([call("ping"), ...script]);
  const limits = { modelRetries: 0, ...options.limits };
  const user = connect(startAgent({ model, limits }));
  const start = opening("Buy a mug");
  await user.turn(start);
  const { turn: failed } = await user.turn(answering(start, "one mug"));
  expect(failed.status).toBe("ERROR");
  return { model, user, start, failed };
}

test("a retry goes on from the last step, with the page as it is now", async () => {
  const { model, user, start, failed } = await failAfterCall([failure(), "Bought."]);
  const page = { ...pageWith(), context: { view: { data: "the basket" } } };
  const { turn } = await user.turn({ ...retrying(start, failed, page), from: failed.steps.length });

  expect([turn.status, turn.error, turn.from, answerOf(turn)]).toEqual([
    "DONE",
    undefined,
    1,
    "Bought.",
  ]);
  const { messages, results } = model.requests[2];
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  expect(results[0].result).toBe("one mug");
  expect(JSON.stringify(messages)).toContain("the basket");
});

test("a retry of a first step shows the model the page as it is now", async () => {
  const model = scriptedModel([failure("unauthorized"), "Hi."]);
  const user = connect(startAgent({ model }));
  const start = opening("Hi", { ...pageWith(), context: { view: { data: "old view" } } });
  const { turn } = await user.turn(start);
  await user.turn(
    retrying(start, turn, { ...pageWith(), context: { view: { data: "new view" } } }),
  );
  const sent = JSON.stringify(model.requests[1].messages);
  expect([sent.includes("old view"), sent.includes("new view")]).toEqual([false, true]);
});

test("a retry that is sent again doesn't retry the next failure", async () => {
  const { model, user, start, failed } = await failAfterCall([failure(), failure(), "Bought."]);
  const { turn: second } = await user.turn(retrying(start, failed));
  const { turn: repeated } = await user.turn(retrying(start, failed));
  expect([repeated.status, repeated.revision]).toEqual(["ERROR", second.revision]);
  expect(model.requests).toHaveLength(3);
  expect((await user.turn(retrying(start, second))).turn.status).toBe("DONE");
});

test("a retry restarts nothing once its stop has overtaken it", async () => {
  const { model, user, start, failed } = await failAfterCall([failure(), "Bought."]);
  await user.stop(retrying(start, failed));
  expect((await user.turn(retrying(start, failed))).turn.status).toBe("ERROR");
  expect(model.requests).toHaveLength(2);
});

test("a retry counts as a message", async () => {
  const limits = { turnsPerMinute: 1, modelRetries: 0 };
  const user = connect(startAgent({ model: scriptedModel(failure()), limits }));
  const start = opening();
  let reply = await user.turn(start);
  // A second try, in case the minute turned after the message.
  for (let tries = 0; tries < 2 && reply.turn; tries++)
    reply = await user.turn(retrying(start, reply.turn));
  expect([reply.status, reply.error.code]).toEqual([429, "rate_limited"]);
});

test("a page's failure ends the turn as an error of bounded size, which can be retried", async () => {
  const user = connect(startAgent());
  const start = opening("ping");
  await user.turn(start);
  const failure = { type: "network_error", code: "no\nsuch", message: "x".repeat(100_000) };
  const { turn } = await user.stop({ ...answering(start), failure });
  expect(turn).toMatchObject({
    status: "ERROR",
    error: { type: "network_error", code: "page_failed" },
  });
  expect(turn.error.message.length).toBeLessThanOrEqual(1_000);
  expect(answerOf((await user.turn(retrying(start, turn))).turn)).toBe("Got pong.");
});

describeStores((create) => {
  test("of a retry and a new message at two servers, exactly one goes on", async () => {
    const { database } = await create();
    const model = scriptedModel((request) =>
      request.userText === "fail" && !JSON.stringify(request.messages).includes("retried")
        ? failure("unauthorized")(request)
        : new Promise(() => {}),
    );
    const options = { database, model, limits: { turnsPerMinute: 0 } };
    const user = connect(startAgent(options));
    const elsewhere = user.via(startAgent(options));
    const page = { ...pageWith(), context: { view: { data: "retried" } } };

    for (let round = 0; round < 25; round++) {
      const start = opening("fail");
      const { turn } = await user.turn(start);
      const replies = await Promise.all([
        user.open("/turn", retrying(start, turn, page)),
        elsewhere.open("/turn", followUp(start)),
      ]);
      const refused = replies.filter(({ status }) => status !== 200);
      expect(refused.map(({ status }) => status)).toEqual([409]);
      const { error } = await refused[0].done;
      expect(error.code).toBe(refused[0] === replies[0] ? "nothing_to_retry" : "turn_running");
      const { turns } = await user.read(start);
      expect(turns.filter(({ status }) => status === "RUNNING")).toEqual([turns.at(-1)]);
    }
  });

  test("a failed turn can't be retried once the conversation has gone on", async () => {
    const { database } = await create();
    const model = scriptedModel([failure("unauthorized"), "Hi."]);
    const user = connect(startAgent({ database, model }));
    const start = opening();
    const { turn } = await user.turn(start);
    await user.turn(followUp(start));
    const { status, error } = await user.turn(retrying(start, turn));
    expect([status, error.code]).toEqual([409, "nothing_to_retry"]);
  });
});
