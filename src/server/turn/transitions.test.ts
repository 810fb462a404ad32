import fc from "fast-check";
import { expect, test } from "vitest";
import { effectOf } from "../../protocol/effect.js";
import { hasEnded } from "../../protocol/wire.js";
import { isDueOnServer } from "../loop/server-calls.js";
import {
  answer,
  askAgain,
  finishServerCall,
  reportProgress,
  startServerCall,
} from "./call-transitions.js";
import {
  end,
  recordStep,
  resume,
  retry,
  retryStep,
  stop,
  takeOver,
  updatePage,
  updateUser,
} from "./transitions.js";
import { openCalls, stepsTaken, waitsForPage } from "./turn.js";

const page = { journal: "first", catalog: "", context: {}, reviews: "required" };
const usage = { inputTokens: 1, cachedInputTokens: 0, outputTokens: 1 };
const FRESH = {
  status: "RUNNING",
  revision: 0,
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
  held: { runsOn: "server", state: "waiting", ask: { kind: "approval", round: 0 } },
  answered: { runsOn: "server", state: "finished", outcome: { status: "success" } },
};

const KINDS = {
  work: 10,
  answer: 4,
  approve: 4,
  approveWithoutRound: 1,
  resume: 4,
  progress: 3,
  move: 1,
  signIn: 1,
  retryStep: 1,
  takeOver: 1,
  stop: 1,
  fail: 1,
  retry: 3,
};

const event = fc.record({
  kind: fc.constantFrom(...Object.entries(KINDS).flatMap(([kind, n]) => Array(n).fill(kind))),
  calls: fc.array(fc.constantFrom(...Object.keys(CALLS)), { minLength: 1, maxLength: 3 }),
  pick: fc.nat(2),
  flag: fc.boolean(),
  sequence: fc.nat(20),
  status: fc.constantFrom("success", "error", "cancelled"),
  state: fc.constantFrom("queued", "awaiting-approval", "running"),
});

/** What the lease's holder does next, as the agent loop would. */
function work(turn, { calls, status, flag, sequence }) {
  if (turn.status !== "RUNNING") return (same) => same;
  const due = openCalls(turn).find(isDueOnServer);
  if (due?.state === "pending" && due.ask && flag)
    return (now) =>
      askAgain(now, due.id, {
        arguments: due.arguments,
        review: { question: "Changed?" },
        changed: true,
      });
  if (due?.state === "pending") return (now) => startServerCall(now, due.id);
  if (due) return (now) => finishServerCall(now, due.id, { status });
  const index = turn.steps.length;
  const step = {
    parts: [],
    calls: sequence < 2 ? [] : calls.map((kind, n) => ({ id: `${index}_${n}`, ...CALLS[kind] })),
  };
  return (now) => recordStep(now, index, step, usage);
}

/** A page may send anything at any time. */
function transitionFor(turn, next) {
  const { kind, pick, flag, sequence, status, state } = next;
  const open = openCalls(turn);
  const id = open[pick % open.length]?.id ?? "none";
  const script = flag ? { logs: [], calls: [] } : undefined;
  const given = { round: sequence % 2, value: { approved: true } };
  const sealed = flag ? { journal: "first", started: [id] } : undefined;
  const error = { code: flag ? "model_rejected" : "model_unavailable" };
  return {
    work: work(turn, next),
    answer: (now) => answer(now, { results: new Map([[id, { status, result: "from the page" }]]) }),
    approve: (now) => answer(now, { answers: new Map([[id, given]]) }),
    approveWithoutRound: (now) => answer(now, { approved: [id] }),
    progress: (now) => reportProgress(now, { sequence, calls: { [id]: { state, script } } }),
    move: (now) => updatePage(now, { ...page, journal: `journal ${pick}` }),
    signIn: (now) => updateUser(now, { id: "ann", role: pick }),
    retryStep: (now) => (now.status === "RUNNING" ? retryStep(now, turn.attempt) : now),
    stop: (now) => stop(now, { sealed }, pick ? "So far" : ""),
    fail: (now) => end(now, "ERROR", { error, draft: pick ? "So far" : "" }),
    retry: (now) => retry(now, turn.revision - (pick === 0 ? 1 : 0), { user: { id: "ann" } }),
    resume,
    takeOver,
  }[kind];
}

const callsOf = (turn) => turn.steps.flatMap(({ calls }) => calls);
const ORDER = ["waiting", "pending", "running", "finished"];
const roundOf = (call) => call.ask?.round;

/** Each call that existed before a transition, with what became of it. */
const callPairs = ({ before, after }) =>
  callsOf(before).map((was, index) => [was, callsOf(after)[index]]);

/** Runs `check` on every transition of many random lives of a turn. */
function forAllTransitions(check) {
  const reached = new Set();
  const life = (events) => {
    let before = FRESH;
    for (const next of events) {
      const transition = transitionFor(before, next);
      const changed = transition(before);
      const after = changed === before ? before : { ...changed, revision: before.revision + 1 };
      check({ before, after, transition, ...next });
      reached.add(after.status);
      if (after.stepsBeforeRetry > 0) reached.add("retried");
      if (callsOf(after).some((call) => roundOf(call) > 0)) reached.add("asked again");
      if (callsOf(after).some(({ outcome }) => outcome?.started)) reached.add("held script");
      before = after;
    }
  };
  fc.assert(fc.property(fc.array(event, { minLength: 30, maxLength: 40 }), life), {
    seed: 1,
    numRuns: 400,
  });
  const statuses = ["CANCELED", "DONE", "ERROR", "RUNNING", "WAITING"];
  expect(reached).toEqual(new Set([...statuses, "retried", "asked again", "held script"]));
}

test("an ending leaves no call open, keeps nothing of the user, and only a retry undoes it", () => {
  forAllTransitions(({ before, after, kind, pick }) => {
    const isRetry = before.status === "ERROR" && kind === "retry" && pick > 0;
    if (hasEnded(before.status)) expect(after === before).toBe(!isRetry);
    if (!hasEnded(after.status)) return;
    expect(callsOf(after).filter(({ outcome }) => !outcome)).toEqual([]);
    expect(after.user).toBeUndefined();
  });
});

test("a retry keeps every call, drops the unfinished text and counts the steps anew", () => {
  forAllTransitions(({ before, after, kind }) => {
    if (kind !== "retry" || after === before) return;
    expect(callsOf(after)).toEqual(callsOf(before));
    expect(after.steps.filter(({ parts }) => parts.length > 0)).toEqual([]);
    expect([after.error, stepsTaken(after)]).toEqual([undefined, 0]);
    expect(after.attempt).toBeGreaterThan(before.attempt);
    if (before.error.code === "model_rejected" && after.steps.length > 0)
      expect(after.steps.at(-1)).toMatchObject(
        before.steps.findLast(({ calls }) => calls.length > 0).wasResent
          ? { refused: true }
          : { wasResent: true },
      );
  });
});

test("a call keeps its journal and its first result, and goes back only to be asked again", () => {
  forAllTransitions((change) => {
    for (const [was, now] of callPairs(change)) {
      if (ORDER.indexOf(now.state) < ORDER.indexOf(was.state))
        expect([was.state, roundOf(now)]).toEqual(["pending", roundOf(was) + 1]);
      expect(now.journal).toBe(was.journal);
      if (was.outcome) expect(now.outcome).toBe(was.outcome);
    }
  });
});

test("a held tool starts only after an approval of its round, and a page can only decline it", () => {
  forAllTransitions((change) => {
    const approvedRound = { approve: change.sequence % 2, approveWithoutRound: 0 }[change.kind];
    for (const [was, { state, runsOn, outcome }] of callPairs(change)) {
      if (was.state === "waiting" && roundOf(was) !== approvedRound)
        expect(state === was.state || effectOf(outcome) === "not-done").toBe(true);
      if (runsOn === "server" && outcome?.result) expect(outcome.status).toBe("cancelled");
    }
  });
});

test("a held tool that may run has the answer to its latest question", () => {
  forAllTransitions(({ after }) => {
    for (const { ask, state } of openCalls(after).filter((call) => call.ask))
      expect(ask.answer).toEqual(state === "waiting" ? undefined : { approved: true });
  });
});

test("an ending calls no call undone that may have begun, and none begun that can't have", () => {
  forAllTransitions((change) => {
    const { before, after, kind, flag, pick } = change;
    if (!hasEnded(after.status)) return;
    const open = openCalls(before);
    for (const [was, { outcome }] of callPairs(change)) {
      if (was.outcome) continue;
      const isSealedOut =
        kind === "stop" && flag && was.journal === "first" && was !== open[pick % open.length];
      const pageMayRun = was.progress
        ? was.progress.state === "running"
        : before.status === "WAITING";
      const mayHaveBegun =
        was.runsOn === "server"
          ? was.state === "running"
          : was.progress?.script || (pageMayRun && !isSealedOut);
      expect(effectOf(outcome)).toBe(mayHaveBegun ? "possibly-done" : "not-done");
      expect(outcome.script).toBe(was.progress?.script);
    }
  });
});

test("a late progress report changes nothing, and a promise lasts only until the next", () => {
  forAllTransitions(({ before, after, kind, sequence }) => {
    if (kind !== "progress") return;
    if (sequence <= before.reported) return expect(after).toBe(before);
    const promised = callsOf(after).filter(
      ({ progress }) => progress && progress.state !== "running",
    );
    expect(promised.length).toBeLessThanOrEqual(1);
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
      after.status === "RUNNING" && (before.status !== "RUNNING" || kind === "takeOver");
    expect(after.lease).toBe(before.lease + (isTakenUp ? 1 : 0));
  });
});
