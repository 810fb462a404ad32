import fc from "fast-check";
import { expect, test } from "vitest";
import { hasEnded } from "../../protocol/wire.js";
import { isDueOnServer } from "../loop/server-calls.js";
import {
  answer,
  end,
  finishServerCall,
  recordStep,
  resume,
  retryStep,
  startServerCall,
  takeOver,
  updatePage,
} from "./transitions.js";
import { openCalls, waitsForPage } from "./turn.js";

const page = { journal: "first", catalog: "", context: {}, reviews: "required" };
const usage = { inputTokens: 1, cachedInputTokens: 0, outputTokens: 1 };
const FRESH = {
  status: "RUNNING",
  lease: 0,
  attempt: 0,
  takeovers: 0,
  createdAt: 0,
  user: { id: "ann" },
  page,
  steps: [],
  warnings: [],
  usage,
};

const CALLS = {
  page: { runsOn: "page", state: "pending" },
  server: { runsOn: "server", state: "pending" },
  held: { runsOn: "server", state: "awaiting-approval" },
  answered: { runsOn: "server", state: "finished", outcome: { status: "success" } },
};

const event = fc.record({
  kind: fc.constantFrom(
    ..."work work work work answer answer approve approve resume resume move retry takeOver stop".split(
      " ",
    ),
  ),
  calls: fc.array(fc.constantFrom(...Object.keys(CALLS)), { maxLength: 3 }),
  pick: fc.nat(2),
  status: fc.constantFrom("success", "error", "cancelled"),
});

/** What the lease's holder does next, as the agent loop would. */
function work(turn, { calls, status }) {
  if (turn.status !== "RUNNING") return (same) => same;
  const due = openCalls(turn).find(isDueOnServer);
  if (due?.state === "pending") return (now) => startServerCall(now, due.id);
  if (due) return (now) => finishServerCall(now, due.id, { status });
  const index = turn.steps.length;
  const step = {
    parts: [],
    calls: calls.map((kind, n) => ({ id: `${index}_${n}`, ...CALLS[kind] })),
  };
  return (now) => recordStep(now, index, step, usage);
}

/** A page may send anything at any time. */
function transitionFor(turn, { kind, pick, status, calls }) {
  const id = `${turn.steps.length - 1}_${pick}`;
  return {
    work: work(turn, { calls, status }),
    answer: (now) => answer(now, new Map([[id, { status, result: "from the page" }]]), []),
    approve: (now) => answer(now, new Map(), [id]),
    move: (now) => updatePage(now, { ...page, journal: `journal ${pick}` }),
    retry: (now) => (now.status === "RUNNING" ? retryStep(now, turn.attempt) : now),
    stop: (now) => end(now, "CANCELED", { draft: pick ? "So far" : "" }),
    resume,
    takeOver,
  }[kind];
}

const callsOf = (turn) => turn.steps.flatMap(({ calls }) => calls);
const ORDER = ["awaiting-approval", "pending", "running", "finished"];

/** Runs `check` on every transition of many random lives of a turn. */
function forAllTransitions(check) {
  const reached = new Set();
  const life = (events) => {
    let before = FRESH;
    for (const next of events) {
      const transition = transitionFor(before, next);
      const after = transition(before);
      check({ before, after, transition, kind: next.kind });
      reached.add(after.status);
      before = after;
    }
  };
  fc.assert(fc.property(fc.array(event, { minLength: 20, maxLength: 30 }), life), {
    seed: 1,
    numRuns: 400,
  });
  expect([...reached].sort()).toEqual(["CANCELED", "DONE", "RUNNING", "WAITING"]);
}

test("an ending is final, leaves no call open and keeps nothing of the user", () => {
  forAllTransitions(({ before, after }) => {
    if (hasEnded(before.status)) expect(after).toBe(before);
    if (!hasEnded(after.status)) return;
    expect(callsOf(after).filter(({ outcome }) => !outcome)).toEqual([]);
    expect(after.user).toBeUndefined();
  });
});

test("a call only moves forward, and keeps its journal and its first result", () => {
  forAllTransitions(({ before, after }) => {
    for (const [index, was] of callsOf(before).entries()) {
      const now = callsOf(after)[index];
      expect(ORDER.indexOf(now.state)).toBeGreaterThanOrEqual(ORDER.indexOf(was.state));
      expect(now.journal).toBe(was.journal);
      if (was.outcome) expect(now.outcome).toBe(was.outcome);
    }
  });
});

test("a held tool starts only after its approval, and a page can only decline it", () => {
  forAllTransitions(({ before, after, kind }) => {
    for (const [index, was] of callsOf(before).entries()) {
      const { state, runsOn, outcome } = callsOf(after)[index];
      if (was.state === "awaiting-approval" && kind !== "approve")
        expect(state === was.state || outcome?.status === "cancelled").toBe(true);
      if (runsOn === "server" && outcome?.result) expect(outcome.status).toBe("cancelled");
    }
  });
});

test("a transition that is repeated changes nothing", () => {
  forAllTransitions(({ after, transition, kind }) => {
    if (kind !== "takeOver") expect(transition(after)).toBe(after);
  });
});

test("a running turn never asks the model while a call is open, and runs only under a new lease", () => {
  forAllTransitions(({ before, after, kind }) => {
    const open = openCalls(after);
    if (after.status === "RUNNING" && open.length > 0) expect(open.every(waitsForPage)).toBe(false);
    const isTakenUp =
      after.status === "RUNNING" && (before.status === "WAITING" || kind === "takeOver");
    expect(after.lease).toBe(before.lease + (isTakenUp ? 1 : 0));
  });
});
