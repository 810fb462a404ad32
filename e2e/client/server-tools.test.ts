// What a page learns of the tools that run on the server, and what it can do about them.
import { describe, expect, test } from "vitest";
import { call, finish, result, say, startMock } from "../other-agents/mock-agent.js";
import { recordEvents, startAgent } from "../support/test-agent.js";
import { approve, asked, calls, cardsOf, deferred, startScene } from "./scene.js";

const tool = (name, fields = {}) => ({ name, description: name, handler: () => name, ...fields });

/** Gives a function that lists the events so far, as `invoke name` and `status name`. */
function follow(client) {
  const events = recordEvents(client, "function:invoke", "function:result");
  return () => events.map(([, { status = "invoke", functionName }]) => `${status} ${functionName}`);
}

describe("the events of a server tool", () => {
  test("fire as it starts and ends, with what a page's function would give", async () => {
    const { promise, resolve } = deferred();
    const { client } = startScene([calls(["stock", { sku: "a" }])], {
      tools: [tool("stock", { handler: () => promise })],
    });
    const events = recordEvents(client, "function:invoke", "function:result");
    const turn = client.sendMessage("Go");
    await expect.poll(() => events).toHaveLength(1);
    resolve({ left: 3 });
    const { conversationId } = await turn;
    const ids = { invocationId: cardsOf(client)[0].invocationId, functionName: "stock" };
    expect(events).toEqual([
      ["function:invoke", { ...ids, arguments: { sku: "a" }, conversationId }],
      ["function:result", { ...ids, status: "success", result: { left: 3 } }],
    ]);
  });

  test("fire once for each ending, and not for look-ups or made-up names", async () => {
    const steps = [["search_docs", { query: "x" }], "madeUp", "broken", "here", "held", "held"];
    const { client, define } = startScene(
      steps.map((step) => calls(step)),
      {
        tools: [
          tool("broken", { handler: () => Promise.reject(new Error("No")) }),
          tool("held", { requiresApproval: true }),
        ],
      },
    );
    define("here");
    const seen = follow(client);
    const turn = client.sendMessage("Go");
    client.rejectFunction((await asked(client)).invocationId);
    await expect.poll(seen).toHaveLength(7);
    await approve(client);
    await turn;
    expect(seen()).toEqual([
      ...["invoke broken", "error broken", "invoke here", "success here"],
      ...["invoke held", "cancelled held", "invoke held", "success held"],
    ]);
  });

  test("tell of a stop", async () => {
    const { client } = startScene([calls("held")], {
      tools: [tool("held", { requiresApproval: true })],
    });
    const seen = follow(client);
    const turn = client.sendMessage("Go");
    await asked(client);
    await Promise.all([client.stop(), turn]);
    expect(seen()).toEqual(["invoke held", "cancelled held"]);
  });

  test("don't fire again for history or a regeneration, here or on another device", async () => {
    const { client, otherDevice } = startScene([calls("stock")], { tools: [tool("stock")] });
    const seen = follow(client);
    await client.sendMessage("Go");
    await client.regenerate();
    const other = await otherDevice();
    const seenThere = follow(other);
    await other.regenerate();
    expect(seen()).toEqual(["invoke stock", "success stock"]);
    expect(seenThere()).toEqual([]);
  });

  test("fire for a call that an AG-UI agent runs itself, whatever its name", async () => {
    const { client } = await startMock([
      [call("c1", "search_docs"), result("c1", "found"), say("m1", "Done."), finish()],
    ]);
    const seen = follow(client);
    await client.sendMessage("Go");
    expect(seen()).toEqual(["invoke search_docs", "success search_docs"]);
  });
});

test("server tools wait for the page only while it has a policy", async () => {
  const { client, fetchedTurns } = countingScene();
  const play = async (meanwhile = async () => {}) => {
    client.newConversation();
    const before = fetchedTurns();
    await Promise.all([client.sendMessage("Go"), meanwhile()]);
    return fetchedTurns() - before;
  };
  expect(await play()).toBe(1);
  client.setApprovalPolicy(() => true);
  expect(await play(() => approve(client))).toBe(2);
  client.setApprovalPolicy(undefined);
  expect(await play()).toBe(1);
});

function countingScene() {
  const { client, network } = startScene([calls("stock")], { tools: [tool("stock")] });
  const fetchedTurns = () => network.requests.filter(({ path }) => path === "/turn").length;
  return { client, fetchedTurns };
}

describe("a server tool's card", () => {
  test("can't be drawn on the server, which says where it can", () => {
    const { name, ...drawn } = tool("stock", { render: () => "A card" });
    for (const tools of [[{ name, ...drawn }], { [name]: drawn }])
      expect(() => startAgent(() => "Hi", { tools })).toThrow(/stock.*registerRenderer/);
  });

  test("is drawn by the latest renderer of its name, until that is removed", () => {
    const { client, define } = startScene([]);
    const [own, first, second] = ["own", "first", "second"].map((text) => () => text);
    define("stock", { render: own });
    const removeFirst = client.registerRenderer("stock", first);
    const removeSecond = client.registerRenderer("stock", second);
    expect(client.getRenderer("stock")).toBe(second);
    removeSecond();
    expect(client.getRenderer("stock")).toBe(first);
    removeFirst();
    expect(client.getRenderer("stock")).toBe(own);
  });
});
