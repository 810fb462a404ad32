// How long a turn waited for its user: for an approval, an answer, or a press of Retry. That is no
// slowness of the agent's, so the console leaves it out of a turn's times.
import type { Turn } from "./turn.js";

function waitsForUser({ status, steps }: Turn): boolean {
  const calls = status === "WAITING" ? (steps.at(-1)?.calls ?? []) : [];
  return calls.some(
    ({ state, progress }) =>
      state === "waiting" || (state === "pending" && progress?.state === "awaiting-approval"),
  );
}

/** Notes a wait that began or ended in the transition from `before` to this turn. */
export function noteUserWaits(changed: Turn, before: Turn | undefined, now: number): Turn {
  const { waitingSince, ...turn } = changed;
  if (waitsForUser(turn)) return { ...turn, waitingSince: waitingSince ?? now };

  const isRetried = before?.status === "ERROR" && turn.status !== "ERROR";
  const since = isRetried ? before.endedAt : waitingSince;
  if (since === undefined) return turn;
  const totalMs = (turn.waited?.totalMs ?? 0) + Math.max(0, now - since);
  const beforeTextMs = turn.firstTextAt === undefined ? totalMs : (turn.waited?.beforeTextMs ?? 0);
  return { ...turn, waited: { totalMs, beforeTextMs } };
}

/** In ms from the user's message, without the waits for the user. */
export function timesOf(turn: Turn): { timeToFirstText?: number; timeToAnswer?: number } {
  const { createdAt, firstTextAt, endedAt, waited } = turn;
  const until = (time: number | undefined, waitedMs = 0): number | undefined =>
    time === undefined ? undefined : Math.max(0, time - createdAt - waitedMs);
  return {
    timeToFirstText: until(firstTextAt, waited?.beforeTextMs),
    timeToAnswer: until(endedAt, waited?.totalMs),
  };
}
