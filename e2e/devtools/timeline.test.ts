import { expect, test } from "vitest";
import { Timeline } from "../../src/devtools/timeline.js";
import { deferred, startScene } from "../client/scene.js";
import { silentLogger } from "../support/agent.js";

test("a turn that is retried runs again in its row, and ends without its old error", async () => {
  const answer = deferred();
  let isDown = true;
  const reply = () => (isDown ? Promise.reject(new Error("Down")) : answer.promise);
  const { client } = startScene([reply], { logger: silentLogger });
  const timeline = new Timeline();
  timeline.record(client, () => {});
  const rows = () => Array.from(timeline.rows.values(), ({ status, error }) => ({ status, error }));

  await client.sendMessage("Hi").catch(() => {});
  await expect.poll(rows).toEqual([{ status: "error", error: expect.any(String) }]);
  isDown = false;
  const retrying = client.retry();
  await expect.poll(rows).toEqual([{ status: "running" }]);
  answer.resolve("Hello.");
  await retrying;
  await expect.poll(rows).toEqual([{ status: "success" }]);
});
