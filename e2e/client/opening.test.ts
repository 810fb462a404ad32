import { expect, test } from "vitest";
import { deferred, startScene } from "./scene.js";

/** A user with two conversations and none open, who has asked for the first. Its answer is held up. */
async function openSlowly() {
  const { client, network } = startScene([], { authenticate: () => "alice" });
  const ids = [];
  for (const text of ["First", "Second"]) {
    ids.push((await client.sendMessage(text)).conversationId);
    client.newConversation();
  }
  const [requested, released] = [deferred(), deferred()];
  network.intercept = ({ path }) => {
    if (!path.startsWith(`/conversations/${ids[0]}`)) return undefined;
    requested.resolve();
    return released.promise;
  };
  const opening = client.openConversation(ids[0]);
  await requested.promise;

  async function shownAfterItsAnswer() {
    released.resolve();
    await opening;
    return client.getSnapshot().messages.map(({ content }) => content);
  }
  return { client, secondId: ids[1], shownAfterItsAnswer };
}

test("a conversation that is slow to load opens when it comes", async () => {
  const { shownAfterItsAnswer } = await openSlowly();
  expect(await shownAfterItsAnswer()).toEqual(["First", "Done."]);
});

test("it doesn't replace one that was opened later", async () => {
  const { client, secondId, shownAfterItsAnswer } = await openSlowly();
  await client.openConversation(secondId);
  expect(await shownAfterItsAnswer()).toEqual(["Second", "Done."]);
});

test("it doesn't replace a new conversation", async () => {
  const { client, shownAfterItsAnswer } = await openSlowly();
  client.newConversation();
  await client.sendMessage("Third");
  expect(await shownAfterItsAnswer()).toEqual(["Third", "Done."]);
});

test("it doesn't show after a sign-out", async () => {
  const { client, shownAfterItsAnswer } = await openSlowly();
  await client.reset();
  expect(await shownAfterItsAnswer()).toEqual([]);
  expect(client.getSnapshot().conversationId).toBeUndefined();
});
