import { describe, expect, test } from "vitest";
import { anthropic, compatible, google, openai } from "../providers/providers.js";
import { startAgent } from "../providers/start-agent.js";
import { idOf } from "./start-chat.js";

const PAY = { reasoning: "Pay it.", calls: [{ name: "pay", args: {} }] };
const says = (text) => ({ reasoning: `Say ${text}`, text });

describe.each([
  openai,
  anthropic,
  google,
  compatible("deepseek-reasoner"),
  compatible("mistral-small"),
])("with $name", (provider) => {
  test("an answer is written again, also past a refused call, and an edit tells what stands", async () => {
    const { client, vendor, register } = await startAgent(provider, [
      PAY,
      says("First."),
      says("Second."),
      PAY,
      PAY,
      says("Third."),
      says("Welcome."),
      says("Edited."),
    ]);
    const payments = register("pay", undefined, () => "receipt-77");
    const lastBody = () => JSON.stringify(vendor.requests.at(-1).body);
    await client.sendMessage("Pay");

    expect((await client.regenerate()).content).toBe("Second.");
    expect(vendor.requests[2].body).toEqual(vendor.requests[1].body);
    expect((await client.regenerate()).content).toBe("Third.");
    expect((await client.sendMessage("Thanks")).content).toBe("Welcome.");
    expect(lastBody()).toContain("Third.");
    expect(lastBody()).not.toMatch(/First\.|Second\.|Not run/);

    expect((await client.editMessage(idOf(client, "Pay"), "Don't pay")).content).toBe("Edited.");
    expect(lastBody()).toContain("receipt-77");
    expect(lastBody()).not.toContain("Thanks");
    expect([payments.length, vendor.refusals]).toEqual([1, []]);
  });
});
