import { AgentClient } from "pagehand";
import { scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { serveRooms } from "../../examples/rooms/serve-rooms.js";

test("the example's help pages reach the model, with addresses that the app serves", async () => {
  const model = scriptedModel(["Two hours before."]);
  const rooms = await serveRooms({ model, database: ":memory:" });
  const client = new AgentClient({ baseUrl: `${rooms.url}/agent` });
  onTestFinished(async () => {
    client.destroy();
    await rooms.close();
  });
  await client.sendMessage("How late can I cancel?");
  const { context } = model.requests[0].messages[0];
  expect(context).toContain("two hours before your meeting");
  const [address] = /\/help\/cancelling[\w.]*/.exec(context);
  expect((await fetch(rooms.url + address)).status).toBe(200);
});
