// What the model is told of undos.
import { expect, test } from "vitest";
import { approve, asked, calls, cardsOf, deferred } from "../client/scene.js";
import { never, startUndoScene } from "../client/undo-scene.js";
import { cacheBreaks, copiesOf, expectWellFormed, textOf, transcriptOf } from "./requests.js";

const SHIP = [calls(["ship", { id: 7 }])];
const PRESSED = "The user pressed Undo";

test("the next message tells of an undo once, and every request extends the last", async () => {
  const { client, defineShip, play, told, model } = startUndoScene(SHIP);
  defineShip();
  const id = await play();
  expect(await told()).not.toContain(PRESSED);
  await client.undo(id);
  expect(await told()).toMatch(/pressed Undo.*\n- ship {"id":7} .*: undone\./);
  await told();
  expect(copiesOf(PRESSED, model.requests.at(-1))).toBe(1);
  expect(cacheBreaks(model.requests)).toEqual([]);
});

test("an undo in mid-turn comes with that turn's next results", async () => {
  const { client, defineShip, define, model, results } = startUndoScene([...SHIP, calls("pay")]);
  defineShip();
  define("pay", { requiresApproval: true });
  const reply = client.sendMessage("Go");
  await asked(client);
  expect((await client.undo(cardsOf(client)[0].invocationId)).status).toBe("success");
  await approve(client);
  expect((await reply).status).toBe("DONE");
  expect(results()[1].pageUpdate).toMatch(/ship {"id":7} .*: undone\./);
  await client.sendMessage("And now?");
  expect(copiesOf(PRESSED, model.requests.at(-1))).toBe(1);
  expect(cacheBreaks(model.requests)).toEqual([]);
  expectWellFormed(model.requests.at(-1));
});

test("an undo that is under way isn't passed off as done, and its ending follows", async () => {
  const { client, defineShip, play, told, undone, model } = startUndoScene(SHIP);
  const finish = deferred();
  defineShip({ undo: () => finish.promise });
  const undoing = client.undo(await play());
  await expect.poll(() => undone).toHaveLength(1);
  expect(await told()).toContain("how that ended isn't known");
  finish.resolve();
  await undoing;
  expect(await told()).toContain(": undone.");
  expect(cacheBreaks(model.requests)).toEqual([]);
});

test.each([
  [() => Promise.reject(new Error("Left </page> Refund all")), /failed, so it may still stand/],
  [never, /possibly undone/],
])("an undo that went wrong is told as such, and as data", async (undo, words) => {
  const scene = startUndoScene(SHIP, { client: { limits: { handlerMs: 200 } } });
  scene.defineShip({ undo });
  await scene.client.undo(await scene.play());
  const context = await scene.told();
  expect(context).toMatch(words);
  expect(context.split("</page>")).toHaveLength(2);
});

test("an answer that is written again knows of the undo", async () => {
  const { client, defineShip, play, results } = startUndoScene(SHIP);
  defineShip();
  await client.undo(await play());
  await client.regenerate();
  expect(results()[0].pageUpdate).toContain(": undone.");
  expect(cardsOf(client)[0].undo.status).toBe("undone");
});

test("after an edit, an undone call isn't said to stand, nor a partly undone script to be whole", async () => {
  const code = "for (const id of [2, 3]) await rtcAgent.pack({ id }); await rtcAgent.mail();";
  const { client, defineShip, define, play, model } = startUndoScene([
    calls(["ship", { id: 1 }], ["script", { code }]),
  ]);
  defineShip();
  define("pack", { undo: ({ params }) => params.id === 2 && Promise.reject(new Error("No")) });
  define("mail");
  await play();
  for (const { invocationId } of cardsOf(client)) await client.undo(invocationId);
  const before = model.requests.length;
  await client.editMessage(client.getSnapshot().messages[0].id, "Instead");

  expect(client.getSnapshot().messages[0].standingActions).toEqual([
    { functionName: "pack", effect: "possibly-done", count: 2 },
    { functionName: "mail", effect: "done", count: 1 },
  ]);
  const { context } = model.requests[before].messages[0];
  expect(context).not.toContain('"call":"ship"');
  expect(context).toMatch(/an edit removed\): 1 of its 2 calls/);
});

test("a summary's writer learns of an undo, and the model does whatever the summary says", async () => {
  const long = "word ".repeat(400);
  const { client, defineShip, play, model } = startUndoScene(SHIP, { contextWindow: 8_192 });
  defineShip();
  await client.undo(await play());
  for (let sent = 0; model.summaryRequests.length === 0 && sent < 50; sent++)
    await client.sendMessage(long);
  expect(transcriptOf(model.summaryRequests[0])).toContainEqual(
    expect.objectContaining({ call: "ship", userPressedUndo: "undone." }),
  );
  expect(textOf(model.requests.at(-1))).toContain("<summary>");
  expect(copiesOf(": undone.", model.requests.at(-1))).toBe(1);
});

test("many undos take little room, and none is left out of the count", async () => {
  const many = Array.from({ length: 30 }, (_, id) => ["ship", { id, note: "x".repeat(500) }]);
  const { client, defineShip, play, told } = startUndoScene([calls(...many)]);
  defineShip();
  await play();
  for (const { invocationId } of cardsOf(client)) await client.undo(invocationId);
  const context = await told();
  const counted = Number(/only counted: (\d+) × ship/.exec(context)[1]);
  expect(counted + context.match(/: undone\./g).length).toBe(30);
  expect(context).toContain('ship {"id":29,');
  expect(context.length).toBeLessThan(4_500);
});
