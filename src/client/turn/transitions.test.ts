import fc from "fast-check";
import { expect, test } from "vitest";
import { PARTS } from "../parts.js";
import { toEntry } from "../tab/outbox.js";
import { takeAnnouncements } from "./announcements.js";
import { finishCall, openCalls, startCall, updateCall } from "./call-transitions.js";
import { completeExchange, nextAction } from "./next-action.js";
import { beginReport, callProgress, isPromise, isPromised } from "./progress.js";
import { receive } from "./receive.js";
import { toMessages } from "./to-messages.js";
import { giveUp, handOver, stop, takeOver } from "./transitions.js";
import { contentOf, newRecord } from "./turn-record.js";

const SEEDED = { seed: 1, numRuns: 400 };
const NOW = "2030-01-01T00:00:00.000Z";
const IDENTITY = { turnId: "turn", conversationId: "conversation", text: "Go" };
const CALLS = ["turn_0", "turn_1", "turn_2"];

const wire = (fields) => ({
  id: "turn",
  conversationId: "conversation",
  text: "Go",
  position: 0,
  createdAt: NOW,
  attempt: 0,
  from: 0,
  steps: [],
  warnings: [],
  resultBytes: 50_000,
  ...fields,
});

function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** The events of a model that writes each of the texts in a try of its own, and keeps the last. */
function eventsOf(tries) {
  const events = tries.flatMap((pieces, attempt) => [
    { type: "turn", turn: wire({ status: "RUNNING", revision: attempt, attempt }) },
    ...pieces.map((text, index) => ({
      type: "text",
      attempt,
      offset: pieces.slice(0, index).join("").length,
      text,
    })),
  ]);
  const steps = [{ text: tries.at(-1).join(""), calls: [] }];
  const ending = wire({ status: "DONE", revision: tries.length, attempt: tries.length, steps });
  return [...events, { type: "turn", turn: ending }];
}

test("events that are lost, late or doubled show only real text, and chunks add up to it", () => {
  const pieces = fc.array(fc.string({ minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 4,
  });
  const tries = fc.array(pieces, { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(tries, fc.array(fc.nat(), { size: "medium" }), (texts, picks) => {
      const events = eventsOf(texts);
      const arrivals = [...picks.map((pick) => events[pick % events.length]), events.at(-1)];
      let turn = newRecord({ ...IDENTITY, role: "acting", unsent: {} }, NOW);
      let streamed = "";
      for (const event of arrivals) {
        const received = receive(frozen(turn), event);
        expect(receive(received, event)).toBe(received);
        const taken = takeAnnouncements(received, false);
        turn = taken.turn;
        for (const { event: name, payload } of taken.announcements)
          streamed = name === "message:reset" ? payload.content : streamed + payload.content;
        expect(streamed).toBe(contentOf(turn));
        expect(texts.some((text) => text.join("").startsWith(streamed))).toBe(true);
      }
      expect(toMessages(turn, PARTS)).toMatchObject([
        { content: "Go" },
        { status: "DONE", content: texts.at(-1).join("") },
      ]);
      expect([turn.unsent, nextAction(turn)]).toEqual([undefined, "finish"]);
    }),
    SEEDED,
  );
});

/** A page with a step of three calls, a server that keeps the latest report, and a poor network. */
class Step {
  turn = newRecord({ ...IDENTITY, role: "acting" }, NOW);
  server = { revision: 0, reported: 0, progress: {}, results: {} };
  requests = [];
  answers = [];
  started = new Set();
  /** By token, the call that it claimed. Tokens whose handlers began are in `used`. */
  claims = new Map();
  used = new Set();
  announced = [];

  constructor() {
    this.sync();
  }

  change(transition) {
    this.turn = transition(frozen(this.turn));
  }

  state() {
    const { revision, reported, progress, results } = this.server;
    const calls = CALLS.map((id) => ({
      id,
      name: "run",
      arguments: {},
      runsOn: "page",
      ...(results[id]
        ? { state: "finished", outcome: results[id] }
        : { state: "pending", progress: progress[id] }),
    }));
    const steps = [{ text: "", calls }];
    return { type: "turn", turn: wire({ status: "WAITING", revision, reported, steps }) };
  }

  take(event) {
    const { turn, announcements } = takeAnnouncements(receive(frozen(this.turn), event), false);
    this.turn = turn;
    this.announced.push(...announcements.map(({ payload }) => payload.invocationId));
  }

  sync() {
    this.take(this.state());
    this.change(completeExchange);
    for (const { id } of openCalls(this.turn))
      if (!this.started.has(id)) this.change((turn) => updateCall(turn, id, { phase: "queued" }));
  }

  isIn(id, ...phases) {
    return phases.includes(this.turn.calls[id]?.phase);
  }

  moves = {
    ask: (id) => {
      if (this.isIn(id, "queued", "starting"))
        this.change((turn) => updateCall(turn, id, { phase: "awaiting-approval" }));
    },
    claim: (id) => {
      if (!this.isIn(id, "queued", "awaiting-approval")) return;
      const claim = this.turn.calls[id].claim ?? `token-${this.claims.size}`;
      this.claims.set(claim, id);
      this.change((turn) => updateCall(turn, id, { phase: "starting", claim }));
    },
    start: (id) => {
      if (!this.isIn(id, "starting") || isPromised(this.turn, id)) return;
      this.started.add(id);
      this.used.add(this.turn.calls[id].claim);
      this.change((turn) => startCall(turn, id));
    },
    finish: (id, pick) => {
      if (!this.isIn(id, "running", "finished")) return;
      const first = this.turn.calls[id].outcome ?? { status: "success", result: pick };
      this.change((turn) => finishCall(turn, id, { status: "success", result: pick }));
      expect(this.turn.calls[id].outcome).toEqual(first);
    },
    report: () => {
      const calls = callProgress(this.turn, PARTS);
      this.change((turn) => beginReport(turn, calls));
      this.requests.push({
        sequence: this.turn.report.sequence,
        calls,
        results: this.turn.results,
      });
    },
    arrive: (_, pick) => {
      const request = this.requests[pick % this.requests.length];
      if (!request) return;
      const { server } = this;
      server.results = { ...request.results, ...server.results };
      if (request.sequence > server.reported)
        Object.assign(server, { reported: request.sequence, progress: request.calls });
      server.revision++;
      this.answers.push(this.state());
    },
    hear: (_, pick) => {
      if (this.answers.length > 0) this.take(this.answers[pick % this.answers.length]);
    },
    navigate: () => {
      const entry = JSON.parse(JSON.stringify(toEntry(handOver(this.turn))));
      this.turn = takeOver(newRecord(entry, NOW), entry.version);
      this.answers = [];
      expect(this.turn.released.toSorted()).toEqual(
        [...this.claims.keys()].filter((token) => !this.used.has(token)).sort(),
      );
      this.sync();
    },
  };
}

const moveNames = Object.keys(new Step().moves);
const moves = fc.array(
  fc.tuple(fc.constantFrom(...moveNames), fc.constantFrom(...CALLS), fc.nat(20)),
  { minLength: 30, maxLength: 120, size: "max" },
);

function forEveryStep(check) {
  fc.assert(
    fc.property(moves, (list) => {
      const step = new Step();
      for (const [name, id, pick] of list) {
        step.moves[name](id, pick);
        check(step);
      }
    }),
    SEEDED,
  );
}

test("the server never holds a promise for a call that has started, however reports travel", () => {
  let startsAfterPromise = 0;
  forEveryStep(({ started, server, requests }) => {
    for (const id of started) {
      if (requests.some(({ calls }) => isPromise(calls[id]))) startsAfterPromise++;
      if (!server.results[id] && isPromise(server.progress[id])) expect.fail(`${id} has started`);
    }
  });
  expect(startsAfterPromise).toBeGreaterThan(100);
});

test("a result stays in the outbox until the server has it, and is announced once", () => {
  const finished = new WeakMap();
  forEveryStep((step) => {
    const ids = new Set([...(finished.get(step) ?? []), ...Object.keys(step.turn.results)]);
    finished.set(step, ids);
    const lost = [...ids].filter((id) => !step.turn.results[id] && !step.server.results[id]);
    const early = step.announced.filter((id) => !step.server.results[id]);
    const isDoubled = new Set(step.announced).size < step.announced.length;
    if (lost.length + early.length > 0 || isDoubled) expect.fail(JSON.stringify(step));
  });
});

test("a record is plain JSON, and nothing more is run after a stop or a failure", () => {
  const failure = { type: "api_error", code: "broken", message: "Broken." };
  fc.assert(
    fc.property(moves, fc.boolean(), (list, fails) => {
      const step = new Step();
      for (const [index, [name, id, pick]] of list.entries()) {
        if (index === 10) step.change((turn) => (fails ? giveUp(turn, failure) : stop(turn)));
        step.moves[name](id, pick);
        if (index >= 10 && nextAction(step.turn) !== "send-stop") expect.fail(`after ${name}`);
      }
      expect(JSON.parse(JSON.stringify(step.turn))).toEqual(step.turn);
    }),
    SEEDED,
  );
});
