import { expect, test } from "vitest";
import { scriptedModel } from "../../src/testing/index.js";
import { startAgent } from "./agents.js";
import { answering, connect, followUp, opening } from "./api.js";
import { describeStores } from "./stores.js";

/** Calls `ping` until the conversation has this many results. */
const calling = (results) =>
  scriptedModel(({ messages }) =>
    messages.filter(({ role }) => role === "tool").length < results
      ? { calls: [{ name: "ping", arguments: {} }] }
      : "Done.",
  );

const large = (page) => ({ page, odd: "a\u0000\ud800", text: `row${page} `.repeat(9_000) });
const resultsOf = ({ steps }) =>
  steps.flatMap(({ calls }) => calls).map((call) => call.outcome.result);
const sentIn = ({ messages }) =>
  messages.flatMap(({ results = [] }) => results).map(({ content }) => JSON.parse(content).result);

describeStores((create) => {
  test("large results are stored once, and any server gives them to the model and the page", async () => {
    const { database, query } = await create();
    const model = calling(8);
    const servers = [1, 2].map(() => startAgent({ database, model, contextWindow: 1_000_000 }));
    const user = connect(servers[0]);
    const start = opening();
    const results = Array.from({ length: 8 }, (_, page) => (page === 2 ? "small" : large(page)));
    await user.turn(start);
    let reply = null;
    for (const [index, result] of results.entries()) {
      // Two copies of each request race, and the loser must leave no row behind.
      const request = answering(start, result, index);
      await Promise.all(
        servers.map((server) => user.via(server).ask("POST", "/progress", request)),
      );
      reply = await user.via(servers[index % 2]).turn(request);
    }
    await user.ask("POST", `/turns/${start.turnId}/feedback`, { feedback: { rating: "up" } });

    expect(resultsOf(reply.turn)).toEqual(results);
    expect(sentIn(model.requests.at(-1))).toEqual(results);
    const stranger = user.via(startAgent({ database }));
    expect(resultsOf((await stranger.read(start)).turns[0])).toEqual(results);
    expect(await query("select id from pagehand_results")).toHaveLength(7);
    expect((await query("select body from pagehand_turns"))[0].body.length).toBeLessThan(10_000);

    await user.remove(start);
    expect(await query("select id from pagehand_results")).toEqual([]);
  });

  test("a result that can't be stored takes its step back with it", async () => {
    const { database, query } = await create();
    const user = connect(startAgent({ database, model: calling(1) }));
    const start = opening();
    await user.turn(start);
    await query("alter table pagehand_results rename to elsewhere");
    expect((await user.turn(answering(start, large(0)))).status).toBe(503);
    expect(await query("select status from pagehand_turns")).toEqual([{ status: "WAITING" }]);

    await query("alter table elsewhere rename to pagehand_results");
    await user.turn(answering(start, large(0)));
    expect(resultsOf((await user.read(start)).turns[0])).toEqual([large(0)]);
  });

  test("a hook that changes a result doesn't change what the model is told", async () => {
    const { database } = await create();
    const model = calling(2);
    let changed = 0;
    function onTurnEnd({ messages }) {
      for (const { result } of messages[1].parts.flatMap((part) => part.call ?? [])) {
        result.text = "changed";
        changed++;
      }
    }
    const agent = startAgent({ database, model, onTurnEnd, contextWindow: 1_000_000 });
    const user = connect(agent);
    const start = opening();
    await user.turn(start);
    for (const page of [0, 1]) await user.turn(answering(start, large(page), page));
    await agent.sweep();
    expect(changed).toBe(2);
    await user.turn(followUp(start));
    expect(sentIn(model.requests.at(-1))).toEqual([large(0), large(1)]);
  });

  test("a database of schema 2 that lacks the results' table gets it", async () => {
    const { database, query } = await create();
    const first = startAgent({ database, model: calling(1) });
    const start = opening();
    const user = connect(first);
    await user.turn(start);
    await first.close();
    await query("drop table pagehand_results");

    const { turn } = await user
      .via(startAgent({ database, model: calling(1) }))
      .turn(answering(start, large(0)));
    expect(resultsOf(turn)).toEqual([large(0)]);
  });
});
