import { call, scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { startAgent } from "./agents.js";
import { connect, follow, opening, streamedText } from "./api.js";

test("a slow reader gets a call's result before the text that followed it", async () => {
  let finishTool = null;
  const handler = () =>
    new Promise((resolve) => {
      finishTool = resolve;
    });
  const writesAndWaits = ({ onText }) => new Promise(() => onText("Seven."));
  const model = scriptedModel([call("count"), writesAndWaits]);
  const user = connect(
    startAgent({ model, tools: [{ name: "count", description: "C", handler }] }),
  );
  const start = opening();
  const quick = await user.open("/turn", start);
  await expect.poll(() => finishTool).not.toBeNull();

  const unread = await user.send("POST", "/watch", start.ids);
  await new Promise(setImmediate);
  finishTool(7);
  await expect.poll(() => streamedText(quick)).toBe("Seven.");

  const slow = follow(unread);
  await expect.poll(() => slow.events).toHaveLength(3);
  const seen = slow.events.map(({ turn, text }) => text ?? turn.steps[0].calls[0].state);
  expect(seen).toEqual(["running", "finished", "Seven."]);
});
