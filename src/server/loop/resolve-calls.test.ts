import { expect, test } from "vitest";
import { calling, startAgent } from "../../../e2e/support/test-agent.js";

test("a step's scripts share one limit on parsing", async () => {
  const slow = `${"(a = ".repeat(60)}1${") => 1".repeat(60)}`;
  const script = calling(["script", { code: slow }], ["script", { code: "const = 1" }]);
  const { client, model } = startAgent(script, { client: { scripts: true } });
  await client.sendMessage("Go");
  expect(model.requests[1].results).toMatchObject([
    { code: "invalid_script", error: expect.stringContaining("nests too deeply") },
    { code: "invalid_script", error: expect.stringContaining("Send this one again") },
  ]);
});
