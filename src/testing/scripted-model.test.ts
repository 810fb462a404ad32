import { expect, test } from "vitest";
import { startAgent } from "../../e2e/support/test-agent.js";

test("a script that has run out says so to the test that sent the message", async () => {
  const { client } = startAgent(["Hello"]);
  await client.sendMessage("One");
  await expect(client.sendMessage("Two")).rejects.toThrow("no reply for request 2");
});
