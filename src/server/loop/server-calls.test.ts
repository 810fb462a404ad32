import { expect, test, vi } from "vitest";
import { calling, startAgent } from "../../../e2e/support/test-agent.js";

test("a tool that comes to need approval after its call was recorded doesn't run without it", async () => {
  const refund = { name: "refund", description: "Refunds", handler: vi.fn() };
  const handler = () => void Object.assign(refund, { requiresApproval: true });
  const { client, model } = startAgent(calling(["tighten"], ["refund"]), {
    tools: [{ name: "tighten", description: "Changes the rules", handler }, refund],
  });
  await client.sendMessage("Go");
  expect(model.requests[1].results[1].code).toBe("function_changed");
  expect(refund.handler).not.toHaveBeenCalled();
});
