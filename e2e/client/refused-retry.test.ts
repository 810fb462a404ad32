import { expect, test } from "vitest";
import { calls, startScene } from "./scene.js";

test("a retry sends refused results again, and leaves them out once that is refused too", async () => {
  const { client, define, ran, results } = startScene([
    calls("charge"),
    ({ results }) => (results[0].result ? { finish: "filtered" } : "Done."),
  ]);
  define("charge", {}, () => ({ charged: 100 }));
  await expect(client.sendMessage("Pay")).rejects.toMatchObject({ code: "model_filtered" });
  await expect(client.retry()).rejects.toMatchObject({ code: "model_filtered" });
  expect(results()).toEqual([{ status: "success", result: { charged: 100 } }]);
  expect((await client.retry()).content).toBe("Done.");
  expect(results()).toEqual([{ status: "success", note: expect.stringContaining("don't repeat") }]);
  expect(ran).toEqual(["charge"]);
});
