import { describe, expect, test } from "vitest";
import { z } from "zod";
import { recordEvents } from "../support/test-agent.js";
import { approve, calls, cardsOf, deferred } from "./scene.js";
import { never, startUndoScene, undoShown } from "./undo-scene.js";

const SHIP = [calls(["ship", { id: 7 }])];
const fail = (error) => () => Promise.reject(error);

describe("a call's undo", () => {
  test("gets the validated params and the result, and runs once however often it is asked for", async () => {
    const { client, defineShip, play, undone } = startUndoScene(SHIP);
    const contexts = [];
    const events = recordEvents(client, "function:undo");
    defineShip({
      zodSchema: z.object({ id: z.number(), on: z.date().default(new Date(5)) }),
      handler(params) {
        params.id = "changed by the handler";
        return { label: "L7" };
      },
      undo: (_, context) => contexts.push(context),
    });
    const id = await play();
    expect(undoShown(client)).toMatchObject({ status: "available", remaining: 1 });

    const outcomes = [...(await Promise.all([client.undo(id), client.undo(id)]))];
    outcomes.push(await client.undo(id));
    expect(outcomes.map(({ status }) => status)).toEqual(["success", "success", "success"]);
    expect(undone).toEqual([{ params: { id: 7, on: new Date(5) }, result: { label: "L7" } }]);
    const { conversationId } = client.getSnapshot();
    expect(contexts).toMatchObject([{ invocationId: id, conversationId }]);
    expect(undoShown(client)).toMatchObject({ status: "undone", remaining: 0 });
    expect(events).toMatchObject([
      ["function:undo", { invocationId: id, functionName: "ship", undo: { status: "undone" } }],
    ]);
  });

  test.each(["a page's function", "another device", "a script", "a server tool"])(
    "gets the arguments as a person edited them: %s",
    async (place) => {
      const given = [];
      const book = {
        name: "book",
        description: "Books",
        zodSchema: z.object({ seats: z.number() }),
        requiresApproval: true,
        handler: () => "ok",
        undo: ({ params }) => given.push(params),
      };
      const script = ["script", { code: "await rtcAgent.book({ seats: 1 })" }];
      const { client, play, otherDevice, told } = startUndoScene(
        [calls(place === "a script" ? script : ["book", { seats: 1 }])],
        { tools: place === "a server tool" ? [book] : [] },
      );
      const define = (on) =>
        place === "a server tool" || on.registerFunction("book", book.handler, book);
      define(client);
      const [id] = await Promise.all([play(), approve(client, {}, { arguments: { seats: 2 } })]);
      const undoer = place === "another device" ? await otherDevice() : client;
      define(undoer);
      expect([(await undoer.undo(id)).status, given]).toEqual(["success", [{ seats: 2 }]]);
      if (place !== "a script") expect(await told()).toContain('book {"seats":2}');
    },
  );

  test("runs once when two devices press together, and both learn how it ended", async () => {
    const { client, defineShip, play, undone, otherDevice } = startUndoScene(SHIP);
    defineShip();
    const id = await play();
    const other = await otherDevice();
    defineShip({}, other);
    const outcomes = await Promise.all([other.undo(id), client.undo(id)]);
    expect(outcomes).toMatchObject([{ status: "success" }, { status: "success" }]);
    expect(undone).toEqual([{ params: { id: 7 }, result: { label: "L7" } }]);
    expect([client, other].map((each) => undoShown(each).status)).toEqual(["undone", "undone"]);
  });

  test("shows as running on a device that opens the chat meanwhile, and then as done", async () => {
    const { client, defineShip, play, undone, otherDevice } = startUndoScene(SHIP);
    const finish = deferred();
    defineShip({ undo: () => finish.promise });
    const undoing = client.undo(await play());
    await expect.poll(() => undone).toHaveLength(1);
    const other = await otherDevice();
    expect(undoShown(other).status).toBe("running");
    finish.resolve();
    await undoing;
    await expect.poll(() => undoShown(other).status).toBe("undone");
  });

  test.each([
    ["a result that the server cut", { handler: () => "x".repeat(200_000) }],
    [
      "params that come out differently each time",
      {
        zodSchema: z.object({ id: z.number(), key: z.string().default(() => crypto.randomUUID()) }),
      },
    ],
  ])("with %s, runs only where the call ran", async (_, definition) => {
    const { client, defineShip, play, undone, otherDevice } = startUndoScene(SHIP);
    const ran = {};
    const handler = (params) => {
      const result = definition.handler?.() ?? "ok";
      return Object.assign(ran, { params, result }).result;
    };
    defineShip({ ...definition, handler });
    const id = await play();
    const other = await otherDevice();
    defineShip(definition, other);
    expect(await other.undo(id)).toMatchObject({ status: "error", code: "result_unavailable" });
    expect((await client.undo(id)).status).toBe("success");
    expect(undone).toEqual([ran]);
  });

  test("gets the whole result where the model was told less, on another device too", async () => {
    const { defineShip, play, undone, otherDevice, results } = startUndoScene(SHIP);
    defineShip({ toModelOutput: () => "Shipped" });
    const id = await play();
    const other = await otherDevice();
    defineShip({}, other);
    expect((await other.undo(id)).status).toBe("success");
    expect([results()[0].result, undone[0].result]).toEqual(["Shipped", { label: "L7" }]);
  });

  test("gets an instance that the schema made, and no result from a handler that gave none", async () => {
    const { client, defineShip, play, undone } = startUndoScene(SHIP);
    const zodSchema = z.object({
      id: z.number().transform((id) => new URL(`https://a.test/${id}`)),
    });
    defineShip({ zodSchema, handler() {} });
    expect((await client.undo(await play())).status).toBe("success");
    expect([undone[0].params.id.pathname, undone[0].result]).toEqual(["/7", undefined]);
  });

  test("isn't used up on a page that lacks the function", async () => {
    const { client, defineShip, play, undone } = startUndoScene(SHIP);
    const remove = defineShip();
    const id = await play();
    remove();
    expect(await client.undo(id)).toMatchObject({
      status: "error",
      code: "unknown_function",
      functionName: "ship",
      undo: { status: "available" },
    });
    defineShip();
    expect([(await client.undo(id)).status, undone.length]).toEqual(["success", 1]);
  });

  test("isn't used up if the function goes while the server is asked", async () => {
    const { client, defineShip, play, undone, network } = startUndoScene(SHIP);
    const remove = defineShip();
    const id = await play();
    network.intercept = ({ body }) => void (body?.report && remove());
    expect(await client.undo(id)).toMatchObject({ code: "unknown_function" });
    network.intercept = () => {};
    defineShip();
    expect([(await client.undo(id)).status, undone.length]).toEqual(["success", 1]);
  });

  test("does nothing while the server is out of reach, then or later", async () => {
    const { client, defineShip, play, undone, network } = startUndoScene(SHIP);
    defineShip();
    const id = await play();
    network.intercept = fail(new TypeError("fetch failed"));
    expect(await client.undo(id)).toMatchObject({ status: "error", code: "unreachable" });
    network.intercept = () => {};
    await client.sendMessage("Back");
    expect([undone, undoShown(client).status]).toEqual([[], "available"]);
  });

  test.each([
    ["throws", fail(new Error("It has left")), "error", "failed", /^It has left$/],
    ["is refused", () => new Response("Too late", { status: 409 }), "error", "failed", /409/],
    ["loses its connection", fail(new TypeError("Failed to fetch")), "unknown", "unknown", /may/],
    ["times out", never, "unknown", "unknown", /timed out/],
  ])("that %s says so, and never runs again", async (_, undo, status, shown, error) => {
    const scene = startUndoScene(SHIP, { client: { limits: { handlerMs: 200 } } });
    scene.defineShip({ undo });
    const id = await scene.play();
    const outcome = await scene.client.undo(id);
    expect(outcome).toMatchObject({ status, error: expect.stringMatching(error) });
    expect(await scene.client.undo(id)).toEqual(outcome);
    expect([scene.undone.length, undoShown(scene.client).status]).toEqual([1, shown]);
  });

  test.each([
    ["leaves", false],
    ["crashes", true],
  ])("whose page %s is possibly done, and never runs again", async (_, isSilent) => {
    const scene = startUndoScene(SHIP, { limits: { leaseMs: isSilent ? 500 : 600_000 } });
    scene.defineShip({ undo: never });
    const id = await scene.play();
    const other = await scene.otherDevice();
    scene.defineShip({}, other);
    const cutOff = scene.client.undo(id);
    await expect.poll(() => scene.undone).toHaveLength(1);
    if (isSilent) scene.network.intercept = () => new Response("{}", { status: 400 });
    scene.client.destroy();
    expect((await cutOff).status).toBe("unknown");
    expect(await other.undo(id)).toMatchObject({ status: "unknown", code: "interrupted" });
    expect(scene.undone).toHaveLength(1);
  });

  test("says why a call can't be undone", async () => {
    const { client, defineShip, define, play, undone, connect } = startUndoScene([
      calls(["ship", { id: 1 }], ["ship", { id: 2 }], ["ship", { id: "x" }], "note"),
    ]);
    defineShip({
      zodSchema: z.object({ id: z.number() }),
      handler: ({ id }) => id === 1 || Promise.reject(new Error("No")),
    });
    define("note");
    const id = await play();
    const rest = cardsOf(client).slice(1);
    expect(rest.map(({ undo }) => undo)).toEqual([undefined, undefined, undefined]);
    const outcomes = await Promise.all(rest.map(({ invocationId }) => client.undo(invocationId)));
    expect(outcomes.map(({ code, error }) => `${code}: ${error}`)).toEqual([
      expect.stringMatching(/^not_undoable: .*only possibly happened/),
      expect.stringMatching(/^not_undoable: .*didn't happen/),
      expect.stringMatching(/^not_undoable: .*had no undo/),
    ]);

    for (const wrong of ["", "nonsense", "a b_0", `${id}9`])
      expect((await client.undo(wrong)).code, wrong).toBe("call_not_found");
    const stranger = connect();
    defineShip({}, stranger);
    expect([(await stranger.undo(id)).code, undone]).toEqual(["call_not_found", []]);
  });

  test("must be a function", () => {
    const { define } = startUndoScene([]);
    expect(() => define("ship", { undo: true })).toThrow(/undo must be a function/);
  });
});

test("a server tool's undo resolves like a page's", async () => {
  const undo = ({ result }) => Promise.reject(new Error(`${result} can't be cancelled`));
  const tools = [{ name: "book", description: "Books", handler: () => "B1", undo }];
  const { client, play } = startUndoScene([calls("book")], { tools });
  expect(await client.undo(await play())).toMatchObject({
    code: "undo_failed",
    error: "B1 can't be cancelled",
  });
  expect(undoShown(client).status).toBe("failed");
});

describe("a script's undo", () => {
  const script = (code) => [calls(["script", { code }])];
  const shipAll = (count) => `for (let id = 1; id <= ${count}; id++) await rtcAgent.ship({ id });`;

  test("takes back every call, last first, also those that the report only counts", async () => {
    const { client, defineShip, define, play, undone, undoneIds } = startUndoScene(
      script(`await rtcAgent.look(); ${shipAll(600)}`),
    );
    defineShip();
    define("look", { readOnly: true });
    const id = await play();
    expect(cardsOf(client)[0].omitted.length).toBeGreaterThan(0);
    expect(undoShown(client)).toMatchObject({ status: "available", total: 600, withoutUndo: {} });

    const outcomes = await Promise.all([client.undo(id), client.undo(id)]);
    expect(outcomes[1]).toMatchObject({ status: "success", undo: { undone: 600 } });
    await client.undo(id);
    expect(undoneIds()).toEqual(Array.from({ length: 600 }, (_, index) => 600 - index));
    expect(undone[0].result).toEqual({ label: "L600" });
  });

  test("goes on past a failure, and says what stays", async () => {
    const { client, defineShip, define, play, undoneIds, told } = startUndoScene(
      script(`${shipAll(3)} await rtcAgent.mail(); await rtcAgent.charge();`),
    );
    defineShip({ undo: ({ params }) => params.id === 2 && Promise.reject(new Error("It left")) });
    define("mail");
    define("charge", { undo() {} }, fail(new Error("Lost")));
    const id = await play();
    const stays = { withoutUndo: { mail: 1 }, possiblyDone: { charge: 1 } };
    expect(undoShown(client)).toMatchObject({ status: "available", ...stays });

    expect(await client.undo(id)).toMatchObject({
      status: "error",
      code: "partly_undone",
      error: "2 undone, 1 failed, 1 × mail without an undo, 1 × charge only possibly done.",
      undo: { problems: [{ functionName: "ship", arguments: '{"id":2}', error: "It left" }] },
    });
    expect(undoneIds()).toEqual([3, 2, 1]);
    expect(await told()).toMatch(/2 of its 3 calls.*failed for 1.*1 × mail.*1 × charge.*It left/);
  });

  test("stops before a function that isn't on this page, and goes on from there later", async () => {
    const { client, defineShip, define, play, undoneIds } = startUndoScene(
      script(`${shipAll(1)} await rtcAgent.pack(); await rtcAgent.ship({ id: 2 });`),
    );
    defineShip();
    const definePack = () => define("pack", { undo() {} });
    const remove = definePack();
    const id = await play();
    remove();
    expect(await client.undo(id)).toMatchObject({
      code: "unknown_function",
      functionName: "pack",
      undo: { status: "partly-undone", undone: 1, remaining: 2 },
    });
    expect(undoneIds()).toEqual([2]);
    definePack();
    expect([(await client.undo(id)).status, undoneIds()]).toEqual(["success", [2, 1]]);
  });

  test("covers what a stopped script had done", async () => {
    const { client, defineShip, define, ran, undoneIds } = startUndoScene(
      script(`${shipAll(2)} await rtcAgent.wait();`),
    );
    defineShip();
    define("wait", { readOnly: true }, never);
    client.sendMessage("Go");
    await expect.poll(() => ran).toEqual(["wait"]);
    await client.stop();
    expect((await client.undo(cardsOf(client)[0].invocationId)).status).toBe("success");
    expect(undoneIds()).toEqual([2, 1]);
  });

  test("isn't used up by another device, or by the id of one of its calls", async () => {
    const { client, defineShip, play, undoneIds, otherDevice } = startUndoScene(script(shipAll(2)));
    defineShip();
    const id = await play();
    const other = await otherDevice();
    defineShip({}, other);
    expect(await other.undo(id)).toMatchObject({ code: "result_unavailable" });
    const inner = await client.undo(cardsOf(client)[0].calls[0].invocationId);
    expect(inner.error).toContain("by the script's id");
    expect([(await client.undo(id)).status, undoneIds()]).toEqual(["success", [2, 1]]);
  });

  test("says how many calls were too large to keep", async () => {
    const { client, defineShip, play, undoneIds } = startUndoScene(script(shipAll(12)));
    defineShip({ handler: () => "x".repeat(950_000) });
    expect(await client.undo(await play())).toMatchObject({
      code: "partly_undone",
      undo: { undone: 10, missing: 2, remaining: 0 },
    });
    expect(undoneIds()[0]).toBe(10);
  });
});
