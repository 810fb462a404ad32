import { Result } from "./result.js";

/** All that is known of one played turn, and what the checks have found in it. */
export class TurnAudit extends Result {
  constructor(turn, reports) {
    super();
    this.turn = turn;
    this.plan = turn.plan;
    this.reports = reports.toSorted((a, b) => a.at - b.at);
    [this.message, this.answer] = messagesOf(turn);
    this.storedCalls = callsIn(this.answer);
    /** Each call that was `planned`, and the `stored` one in its place. */
    this.calls = this.plan.steps
      .flatMap(({ calls }) => calls)
      .map((planned, place) => ({ planned, stored: this.storedCalls[place] }));
  }

  /** The turn's reports of this kind. With a `key`, only those of that call. */
  reported(kind, key = undefined) {
    return this.reports.filter((report) => report.kind === kind && (!key || report.key === key));
  }

  /** A fault has all that it takes to diagnose it, since it may never happen again. */
  check(holds, kind, evidence, where = evidence.planned?.key ?? this.plan.name) {
    if (!holds) this.faults.push({ kind, where, evidence, timeline: this.#timeline() });
  }

  #timeline() {
    const start = this.reports[0]?.at;
    return this.reports.map(({ at, kind, scene, ...details }) => {
      const words = Object.entries(details)
        .filter(([, value]) => value !== undefined)
        .map(([name, value]) => `${name}=${value}`);
      return [`${Math.round(at - start)} ms`, kind, ...words].join(" ");
    });
  }
}

/** The user's message and its answer, as stored. */
export const messagesOf = ({ plan, stored }) => stored.slice(2 * plan.earlier.length);

export const callsIn = (answer) => answer?.parts.flatMap(({ call }) => call ?? []) ?? [];

/** What the chat says of a call that has ended. */
export function effectOf({ status, started }) {
  if (status === "success") return "done";
  return status === "unknown" || started ? "possibly-done" : "not-done";
}
