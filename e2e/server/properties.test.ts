import fc from "fast-check";
import { scriptedModel } from "pagehand/testing";
import { expect, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { startAgent } from "./agents.js";
import { answering, connect, followUp, opening, PING, pageWith } from "./api.js";
import { describeStores } from "./stores.js";

const ENDED = ["DONE", "CANCELED", "ERROR"];

describeStores((create) => {
  const action = fc.record({
    kind: fc.constantFrom("message", "resend", "answer", "answer", "approve", "decline", "stop"),
    server: fc.nat(1),
    call: fc.nat(2),
    late: fc.boolean(),
  });

  test("requests in any order, at any server, leave every call one result and every turn one ending", async () => {
    const [runs, endings] = [[], []];
    const calls = [{ name: "ping" }, { name: "pay" }, { name: "ping" }];
    const model = scriptedModel(({ step }) =>
      step === 0 ? { text: "On it.", delayMs: 1, calls } : "Done.",
    );
    const options = {
      model,
      database: (await create()).database,
      tools: [
        {
          name: "pay",
          description: "Pays.",
          requiresApproval: true,
          handler: (_, __, { invocationId }) => runs.push(invocationId),
        },
      ],
      logger: { ...silentLogger, info: ({ turnId }) => endings.push(turnId) },
      limits: { turnsPerMinute: 0 },
    };
    const servers = [startAgent(options), startAgent(options)];

    async function play(rounds) {
      const user = connect(servers[0]);
      const starts = [opening()];
      const approved = new Set();
      const sightings = [];
      await user.turn(starts[0]);

      async function act({ kind, server, call, late }) {
        const { open, stop } = user.via(servers[server]);
        if (kind === "message") starts.push(followUp(starts[0]));
        const start = (late && kind !== "message" && starts.at(-2)) || starts.at(-1);
        const payment = `${start.turnId}_1`;
        if (kind === "approve") approved.add(payment);
        const body = {
          answer: {
            ...start.ids,
            results: {
              ...answering(start, server, call).results,
              ...answering(start, server, 2).results,
            },
          },
          approve: { ...start.ids, approved: [payment] },
          decline: { ...start.ids, results: { [payment]: { status: "cancelled" } } },
        }[kind];
        const reply = await (kind === "stop" ? stop(start.ids) : open("/turn", body ?? start));
        expect([200, 404, 409]).toContain(reply.status);
        sightings.push(reply);
      }
      for (const round of rounds) await Promise.all(round.map(act));
      for (const { ids } of starts) await user.stop(ids);

      const { turns } = await user.read(starts[0]);
      expect(turns.map(({ position }) => position)).toEqual(turns.map((_, index) => index));
      for (const turn of turns) {
        expect(["DONE", "CANCELED"]).toContain(turn.status);
        await expect.poll(() => endings.filter((id) => id === turn.id)).toHaveLength(1);
        for (const { id, outcome } of turn.steps.flatMap((step) => step.calls)) {
          expect(outcome).toBeDefined();
          expect(runs.filter((run) => run === id).length).toBeLessThanOrEqual(
            approved.has(id) ? 1 : 0,
          );
        }
      }
      for (const { turn: seen } of sightings
        .flatMap(({ events }) => events)
        .filter(({ turn }) => turn)) {
        const final = turns[seen.position];
        if (ENDED.includes(seen.status)) expect(final.status).toBe(seen.status);
        const finals = final.steps.flatMap((step) => step.calls);
        for (const call of seen.steps
          .flatMap((step) => step.calls)
          .filter(({ outcome }) => outcome))
          expect(finals).toContainEqual(call);
      }
    }

    const rounds = fc.array(fc.array(action, { minLength: 1, maxLength: 3 }), {
      minLength: 2,
      maxLength: 6,
    });
    await fc.assert(fc.asyncProperty(rounds, play), { seed: 1, numRuns: 30 });
    expect(runs.length).toBeGreaterThan(0);
    for (const { messages } of model.requests) {
      const asked = messages.flatMap(({ parts = [] }) => parts.flatMap(({ id }) => id ?? []));
      expect(messages.flatMap(({ results = [] }) => results.map(({ callId }) => callId))).toEqual(
        asked,
      );
    }
  });

  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(
      undefined,
      "",
      "\0",
      "\ud800",
      "__proto__",
      "constructor",
      "a.b.c",
      "call_function",
      -1,
      2 ** 53,
      1e308,
      [],
      {},
      [null],
      { type: "object" },
      JSON.parse('{"__proto__":{"type":1}}'),
    ),
  );

  /** The path of every value in a request. */
  const places = (value, path = []) => [
    path,
    ...Object.entries(typeof value === "object" ? value : {}).flatMap(([key, item]) =>
      places(item, [...path, key]),
    ),
  ];

  function replace(value, [key, ...rest], replacement) {
    if (key === undefined) return replacement;
    const next = replace(value[key], rest, replacement);
    return Array.isArray(value) ? value.with(Number(key), next) : { ...value, [key]: next };
  }

  function fullRequest(start) {
    const schema = {
      type: "object",
      required: ["a"],
      properties: {
        a: {
          type: "array",
          items: {
            anyOf: [
              { type: "string", pattern: "a+", format: "date" },
              { enum: [1], default: 1 },
            ],
          },
        },
      },
    };
    const fn = {
      ...PING,
      name: "g.f",
      parameters: schema,
      readOnly: true,
      examples: { "/properties/a": [1] },
      returns: { description: "R", schema, examples: { "": {} } },
    };
    const catalog = {
      apps: [{ name: "A", description: "D", persona: "P" }],
      groups: [{ name: "g", description: "G" }],
      functions: [PING, fn],
      scenarios: [{ file: "s.md", name: "S", description: "D", content: "C" }],
      scripts: true,
    };
    const script = {
      logs: ["l"],
      calls: [{ functionName: "f", arguments: {}, status: "error", error: "E" }],
      omitted: { f: 1 },
    };
    return {
      ...start.ids,
      from: 0,
      message: start.message,
      approved: ["id"],
      results: {
        [`${start.turnId}_0`]: {
          status: "error",
          result: 1,
          code: "c",
          error: "E",
          note: "N",
          script,
        },
      },
      page: {
        ...pageWith(),
        catalog,
        reviewsCalls: true,
        context: { c: { description: "D", data: 1 } },
        locale: { time: "T", timeZone: "Z", language: "L" },
      },
    };
  }

  test("a request with any one value replaced is served or refused, and never breaks the server", async () => {
    const errors = [];
    const reads = ["/AGENT.md", "/functions/INDEX.md", "/functions/g/f.md", "/scenarios/s.md"];
    const calls = [
      { name: "ping" },
      { name: "search_docs", arguments: { query: "pings" } },
      ...reads.map((path) => ({ name: "read_docs", arguments: { path } })),
    ];
    const user = connect(
      startAgent({
        database: (await create()).database,
        model: scriptedModel(({ step }) => (step === 0 ? { calls } : "Done.")),
        logger: { ...silentLogger, error: (fields) => errors.push(fields) },
        limits: { turnsPerMinute: 0 },
      }),
    );
    const seen = new Set();
    async function send(place, replacement, route) {
      const request = fullRequest(opening());
      const body = JSON.stringify(replace(request, places(request)[place], replacement));
      // The first starts the turn, and the second answers its call.
      for (const path of ["/turn", route]) seen.add((await user.ask("POST", path, body)).status);
      expect(errors).toEqual([]);
    }
    const place = fc.noBias(fc.nat(places(fullRequest(opening())).length - 1));
    await fc.assert(fc.asyncProperty(place, odd, fc.constantFrom("/turn", "/stop"), send), {
      seed: 1,
      numRuns: 200,
    });
    expect([...seen]).toEqual(expect.arrayContaining([200, 400]));
    expect(Math.max(...seen)).toBeLessThan(500);
  });

  test("no path, query, header or bytes get a 5xx", async () => {
    const agent = startAgent({ database: (await create()).database, trustedProxies: ["10.0.0.1"] });
    const start = opening();
    const secret = crypto.randomUUID();
    await connect(agent, { secret }).turn(start);
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom("%00", "%ff", "%", "..", "-1", "1e99", "0.5", "[::", start.conversationId),
    );
    const request = fc.record({
      method: fc.constantFrom("GET", "HEAD", "POST", "DELETE", "PUT", "OPTIONS"),
      path: fc.oneof(
        fc.constantFrom("turn", "stop", "watch", "conversations"),
        piece.map((id) => `conversations/${id}`),
      ),
      query: fc.dictionary(fc.constantFrom("limit", "offset", "from"), piece),
      headers: fc.dictionary(
        fc.constantFrom("origin", "x-forwarded-for", "content-length", "authorization"),
        piece,
        { maxKeys: 1 },
      ),
      bytes: fc.uint8Array(),
    });
    await fc.assert(
      fc.asyncProperty(request, async ({ method, path, query, headers, bytes }) => {
        const init = {
          method,
          headers: { "content-type": "application/json", "pagehand-visitor": secret, ...headers },
          body: method === "POST" ? bytes : undefined,
        };
        const url = `http://localhost/chat/v1/${path}?${new URLSearchParams(query)}`;
        expect(
          (await agent.fetch(new Request(url, init), { address: "10.0.0.1" })).status,
        ).toBeLessThan(500);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
