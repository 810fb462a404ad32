// How long calls take, as the server sees it. The times ride along with the writes that a turn
// makes anyway. So a page's call includes the trip to the page and back, and the calls whose results
// arrive together end together. A wait for a person is left out.
import type { Call, Turn } from "./turn.js";

function isUnderWay({ runsOn, state, progress }: Call, turn: Turn): boolean {
  if (runsOn === "server" || state === "finished") return state === "running";
  // A page gets its calls only once the turn waits.
  return turn.status === "WAITING" && (progress?.state ?? "running") === "running";
}

function withTime(stored: Call, turn: Turn, now: number): Call {
  const { startedAt, ...call } = stored;
  if (isUnderWay(stored, turn)) return { ...call, startedAt: startedAt ?? now };
  if (call.progress?.state === "awaiting-approval") return { ...call, wasAsked: true };
  const hasRun = call.outcome?.status === "success" || call.outcome?.status === "error";
  if (startedAt === undefined || !hasRun) return call;
  return { ...call, durationMs: Math.max(0, now - startedAt) };
}

/** Notes which calls have started or finished in the transition that gave this turn. */
export function noteCallTimes(turn: Turn, now: number): Turn {
  const isOpen = (call: Call): boolean => call.state !== "finished" || call.startedAt !== undefined;
  const steps = turn.steps.map((step) =>
    step.calls.some(isOpen)
      ? { ...step, calls: step.calls.map((call) => withTime(call, turn, now)) }
      : step,
  );
  return { ...turn, steps };
}
