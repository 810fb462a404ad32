import { expect, test } from "vitest";
import { asked, calls, deferred, startScene } from "./scene.js";

const NAVIGATE = ["navigateToPage", { page: "account" }];

/** Two conversations, each of which makes the calls that its message names. */
function twoConversations(options = {}) {
  const scene = startScene([({ userText }) => calls(...JSON.parse(userText))], { client: options });
  const { client, define, ran } = scene;
  const work = deferred();
  define("hold", {}, () => work.promise);
  define("note");
  define("book", { requiresApproval: true });
  client.registerNavigationFunction(
    () => void ran.push("navigate"),
    [{ name: "account", path: "/account" }],
  );
  const start = (...list) => {
    client.newConversation();
    return client.sendMessage(JSON.stringify(list));
  };
  /** Resolves once a navigation has had the time to run, since another turn has gone to its end. */
  async function startNavigation() {
    const invoked = deferred();
    client.on("function:invoke", invoked.resolve);
    const ended = start(NAVIGATE);
    await invoked.promise;
    await start("note");
    return { ended };
  }
  return { ...scene, work, start, startNavigation };
}

test("a navigation waits for the step that another conversation is running", async () => {
  const { ran, work, start, startNavigation } = twoConversations();
  const holding = start("hold", "note");
  await expect.poll(() => ran).toEqual(["hold"]);
  const { ended } = await startNavigation();
  expect(ran).toEqual(["hold", "note"]);
  work.resolve();
  await Promise.all([holding, ended]);
  expect(ran).toEqual(["hold", "note", "note", "navigate"]);
});

test("two navigations don't wait for each other", async () => {
  const { ran, work, start, startNavigation } = twoConversations();
  const holding = start("hold", NAVIGATE);
  await expect.poll(() => ran).toEqual(["hold"]);
  const { ended } = await startNavigation();
  work.resolve();
  await Promise.all([holding, ended]);
  expect(ran.slice(-2)).toEqual(["navigate", "navigate"]);
});

test("it doesn't wait for a person", async () => {
  const { client, ran, start } = twoConversations();
  start("book", "note").catch(() => {});
  await asked(client);
  await start(NAVIGATE);
  expect(ran).toEqual(["navigate"]);
});

test("it waits no longer than handlerMs for a handler that keeps reporting progress", async () => {
  const { define, ran, work, start } = twoConversations({ limits: { handlerMs: 500 } });
  define("import", {}, (_, onProgress) => {
    const timer = setInterval(() => onProgress(1), 20);
    return work.promise.finally(() => clearInterval(timer));
  });
  const importing = start("import");
  await expect.poll(() => ran).toEqual(["import"]);
  await start(NAVIGATE);
  expect(ran).toEqual(["import", "navigate"]);
  work.resolve();
  await importing;
});
