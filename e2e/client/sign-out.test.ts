import { expect, test } from "vitest";
import { asked, calls, startScene } from "./scene.js";

test("a session that ends after reset() has resolved leaves no turn in progress", async () => {
  let user = "alice";
  const { client, define, network } = startScene([calls("book")], { authenticate: () => user });
  define("book", { requiresApproval: true });
  client.sendMessage("Book").catch(() => {});
  const { conversationId } = await asked(client);
  network.intercept = () => new Promise((resolve) => setImmediate(resolve));

  const resetting = client.reset();
  expect(client.getSnapshot().messages).toEqual([]);
  await resetting;
  user = undefined;
  await new Promise((resolve) => setImmediate(resolve));
  user = "alice";
  expect((await client.getMessages(conversationId)).at(-1).status).toBe("CANCELED");
});
