import { expect, test } from "vitest";
import { approve, asked, calls, cardsOf, startScene } from "./scene.js";

const COLOUR = { question: "Which colour?", choices: ["Red", "Blue"] };
const DELIVERY = {
  question: "When?",
  fields: {
    type: "object",
    properties: { day: { type: "string", format: "date" }, floor: { type: "integer", minimum: 0 } },
    required: ["day"],
  },
};

const ask = (args) => ["ask_user", args];
const askingScene = (steps, server = {}) =>
  startScene(steps, { client: { askUser: true }, ...server });
const toolNames = (model) => model.requests.at(-1).tools.map(({ name }) => name);

async function waiting(client) {
  await expect.poll(() => client.getSnapshot().questions[0]).toBeDefined();
  return client.getSnapshot().questions[0];
}

test("a question waits, past the handlers' time limit, and its answer is the call's result", async () => {
  const limits = { handlerMs: 1 };
  const { client, results } = startScene([calls(ask(COLOUR))], {
    client: { askUser: true, limits },
    limits,
  });
  const events = [];
  client.on("function:awaiting-answer", (event) => events.push(event));
  const ended = client.sendMessage("A lamp");
  const question = await waiting(client);
  expect(question).toMatchObject(COLOUR);
  expect(events).toEqual([question]);
  expect(client.getSnapshot()).toMatchObject({ status: "awaiting-answer", approvals: [] });
  expect(cardsOf(client)).toMatchObject([{ status: "awaiting-answer", question: "Which colour?" }]);
  expect(client.approveFunction(question.invocationId)).toBe(false);

  expect(client.answerQuestion(question.invocationId, "Blue")).toBe(true);
  expect(client.answerQuestion(question.invocationId, "Red")).toBe(false);
  expect((await ended).status).toBe("DONE");
  expect(results()).toEqual([{ status: "success", result: { answer: "Blue" } }]);
  expect(cardsOf(client)).toMatchObject([{ status: "success", result: { answer: "Blue" } }]);
});

test.each([
  [
    COLOUR,
    [["Red", "Blue"], ["Green"], [], 3, " ", undefined, "x".repeat(30_000)],
    "Green, please",
  ],
  [{ ...COLOUR, multiple: true }, [["Red", "Red"], ["Green"], { a: 1 }], ["Red", "Blue"]],
  [
    DELIVERY,
    [{}, { day: "soon" }, { day: "2027-03-04", floor: -1 }, { day: "2027-03-04", more: 1 }],
    { day: "2027-03-04", floor: 2 },
  ],
  [{ question: "Why?" }, [["a"], {}], "Because"],
])(
  "an answer that doesn't fit is refused, and the question waits on: %j",
  async (args, bad, good) => {
    const { client, results } = askingScene([calls(ask(args))]);
    const ended = client.sendMessage("Go");
    const question = await waiting(client);
    for (const answer of bad)
      expect(() => client.answerQuestion(question.invocationId, answer)).toThrow(
        /answer isn't valid/,
      );
    expect(client.getSnapshot().questions).toEqual([question]);
    client.answerQuestion(question.invocationId, good);
    await ended;
    expect(results()[0].result).toEqual({ answer: good });
  },
);

test("the server makes the same check", async () => {
  const { client, network, server } = askingScene([calls(ask(DELIVERY))]);
  const failure = client.sendMessage("Go").catch((error) => error);
  const { invocationId } = await waiting(client);
  network.intercept = ({ path, body }) => {
    if (path !== "/turn") return undefined;
    const answers = { [invocationId]: { round: 0, value: { day: "soon" } } };
    const headers = {
      "content-type": "application/json",
      "pagehand-visitor": "the secret of one visitor on two devices",
    };
    const init = { method: "POST", headers, body: JSON.stringify({ ...body, answers }) };
    return server.fetch(new Request("http://localhost/chat/v1/turn", init));
  };
  client.answerQuestion(invocationId, { day: "2027-03-04" });
  expect(await failure).toMatchObject({
    code: "invalid_answer",
    message: expect.stringContaining("day: must have the format date"),
  });
});

test("a message answers it, and resolves with the same turn's reply", async () => {
  const { client, results } = askingScene([calls(ask(DELIVERY))]);
  const first = client.sendMessage("Deliver it");
  await waiting(client);
  expect(await client.sendMessage("Any Friday")).toEqual(await first);
  expect(results()[0].result).toEqual({ answer: "Any Friday" });
  expect(client.getSnapshot().messages).toHaveLength(2);
});

test.each([
  [{}, "question: is required"],
  [{ question: " " }, "question: must not be empty"],
  [{ question: "?", choices: [{ label: "Red" }] }, "choices.0: must be string"],
  [{ ...COLOUR, fields: DELIVERY.fields }, "not both"],
  [{ question: "?", fields: { day: { type: "string" } } }, "fields.properties: must have 1 to 12"],
  [{ question: "?", fields: { properties: { to: { type: "object" } } } }, "properties.to.type"],
  [{ question: "?", fields: { properties: { to: { type: "array" } } } }, "items.enum"],
  [{ question: "?", fields: { properties: { a: {} }, required: ["b"] } }, '"b" is not in'],
])("the model is told what is wrong with %j, and nobody is asked", async (args, error) => {
  const { client, results } = askingScene([calls(ask(args))]);
  await client.sendMessage("Go");
  expect(results()).toMatchObject([
    { code: "invalid_arguments", error: expect.stringContaining(error) },
  ]);
});

test("parameters that a model leaves empty are ignored, and so is a pattern", async () => {
  const properties = { code: { type: "string", pattern: "^(a+)+$" } };
  const args = { question: "Code?", choices: [], multiple: null, fields: { properties } };
  const { client } = askingScene([calls(ask(args))]);
  const ended = client.sendMessage("Go");
  const { choices, fields } = await waiting(client);
  expect([choices, fields.properties]).toEqual([undefined, { code: { type: "string" } }]);
  await client.stop();
  await ended;
});

test.each([
  [undefined, false, false],
  [undefined, true, true],
  [false, true, false],
])("askUser: %s, under a UI that shows questions: %s", async (askUser, isShown, isOffered) => {
  const { client, model } = startScene([], { client: { askUser } });
  if (isShown) client.showQuestions();
  await client.sendMessage("Hi");
  expect(toolNames(model).includes("ask_user")).toBe(isOffered);
});

test("a page that can't show it refuses it, and an app's own ask_user is left alone", async () => {
  const bare = startScene([calls(ask(COLOUR))]);
  await bare.client.sendMessage("Go");
  expect(bare.results()[0].error).toContain("Ask the user in your reply");

  const { client, define, ran, model } = askingScene([calls(ask(COLOUR))]);
  define("ask_user");
  await client.sendMessage("Go");
  expect(ran).toEqual(["ask_user"]);
  expect(toolNames(model).filter((name) => name === "ask_user")).toHaveLength(1);
});

test("a step's questions and approvals show together, and its calls wait their turn", async () => {
  const step = calls(ask(COLOUR), "pay", ask({ question: "Why?" }), "note");
  const { client, define, ran, results } = askingScene([step]);
  define("pay", { requiresApproval: true });
  define("note");
  const ended = client.sendMessage("Go");
  await asked(client);
  await expect.poll(() => client.getSnapshot().questions).toHaveLength(2);
  const [colour, why] = client.getSnapshot().questions;
  client.answerQuestion(why.invocationId, "Because");
  await approve(client);
  expect(ran).toEqual([]);
  client.answerQuestion(colour.invocationId, "Red");
  await ended;
  const told = results().map(({ result }) => result);
  expect(told).toEqual([{ answer: "Red" }, "ok", { answer: "Because" }, "ok"]);
});

test.each(["here", "on another device"])("a stop %s leaves it unanswered", async (where) => {
  const { client, define, ran, results, otherDevice } = askingScene([calls(ask(COLOUR), "pay")]);
  define("pay");
  const ended = client.sendMessage("Go");
  const { invocationId } = await waiting(client);
  const stopper = where === "here" ? client : await otherDevice();
  await stopper.stop();
  client.answerQuestion(invocationId, "Red");
  expect((await ended).status).toBe("CANCELED");
  expect([ran, client.getSnapshot().questions]).toEqual([[], []]);
  await client.sendMessage("Next");
  expect(results()[0]).toMatchObject({ error: "The turn ended before the user answered." });
});

test("an answer is kept when the turn is stopped before the rest of its step", async () => {
  const { client, results } = askingScene([calls(ask(COLOUR), ask({ question: "Why?" }))]);
  const ended = client.sendMessage("Go");
  client.answerQuestion((await waiting(client)).invocationId, "Red");
  await Promise.all([client.stop(), ended]);
  await client.sendMessage("Next");
  expect(results()).toMatchObject([{ result: { answer: "Red" } }, { status: "cancelled" }]);
});

test("a question is no action that still stands after an edit", async () => {
  const { client } = askingScene([
    ({ userText }) => (userText === "Go" ? calls(ask(COLOUR)) : "Ok"),
  ]);
  void client.sendMessage("Go");
  await waiting(client);
  await client.sendMessage("Red");
  await client.editMessage(client.getSnapshot().messages[0].id, "Never mind");
  expect(client.getSnapshot().messages[0].standingActions ?? []).toEqual([]);
});
