import { describe, expect, test } from "vitest";
import { calls } from "./scene.js";
import { startUndoScene } from "./undo-scene.js";

const SCRIPT = ["script", { code: "for (const id of [1, 2, 3]) await rtcAgent.ship({ id });" }];
/** An edited first message is a first turn too, and mustn't make the calls again. */
const unlessEdited = (step) => (request) => (request.userText === "Go" ? step : "Done.");
const firstMessage = (client) => client.getSnapshot().messages[0];
const edit = (client, text) => client.editMessage(firstMessage(client).id, text);

describe("after an edit", () => {
  test("a replaced call keeps its arguments and its undo, which runs once, and the model is told", async () => {
    const { client, defineShip, define, play, undoneIds, told } = startUndoScene([
      unlessEdited(
        calls(["ship", { id: 7, note: "x".repeat(600) }], ["ship", { id: 8 }], ["mail", {}]),
      ),
    ]);
    defineShip();
    define("mail");
    const id = await play();
    await edit(client, "Instead");
    const { undoableCalls } = firstMessage(client);
    expect(undoableCalls.map((call) => call.arguments)).toEqual([{ id: 7 }, { id: 8 }]);
    expect(undoableCalls[0]).toMatchObject({ invocationId: id, undo: { status: "available" } });

    expect((await client.undo(id)).status).toBe("success");
    await client.undo(id);
    expect(undoneIds()).toEqual([7]);
    const [stored] = await client.getMessages(client.getSnapshot().conversationId);
    for (const message of [firstMessage(client), stored]) {
      expect(message.undoableCalls.map(({ undo }) => undo.status)).toEqual(["undone", "available"]);
      expect(message.standingActions).toEqual([
        { functionName: "ship", effect: "done", count: 1 },
        { functionName: "mail", effect: "done", count: 1 },
      ]);
    }
    expect(await told()).toMatch(/ship \{"id":7.*an edit removed\): undone\./);
  });

  test("an undo that was running goes on, and shows under the latest of two edits", async () => {
    const { client, defineShip, play, undoneIds } = startUndoScene([unlessEdited(calls(SCRIPT))]);
    defineShip({ undo: ({ params }) => params.id !== 1 && edit(client, `Edit ${params.id}`) });
    expect((await client.undo(await play())).status).toBe("success");
    expect(undoneIds()).toEqual([3, 2, 1]);
    expect(firstMessage(client)).toMatchObject({
      content: "Edit 2",
      standingActions: [],
      undoableCalls: [{ functionName: "script", undo: { status: "undone", undone: 3 } }],
    });
  });
});

test("a script's undo stops between two calls, and the next press does the rest", async () => {
  const { client, defineShip, play, undoneIds, told } = startUndoScene([calls(SCRIPT)]);
  const stopper = new AbortController();
  defineShip({
    undo(_, { signal }) {
      stopper.abort();
      signal.throwIfAborted();
    },
  });
  const id = await play();
  expect(await client.undo(id, { signal: stopper.signal })).toMatchObject({
    status: "error",
    code: "stopped",
    undo: { status: "partly-undone", undone: 1, remaining: 2 },
  });
  expect(await told()).toContain("It didn't reach the first 2, and they still stand.");
  expect((await client.undo(id)).status).toBe("success");
  expect(undoneIds()).toEqual([3, 2, 1]);
});
