import { LONGEST_TIMER_MS } from "../../protocol/limits.js";

/** However many timers a script has, it wakes at most this often, and so does the page. */
const RESOLUTION_MS = 4;

/** A script's pending timers, on one timer of the worker. */
export class Timers {
  readonly #pending = new Map<number, { ms: number; due: number }>();
  readonly #wake: () => void;
  #alarm: ReturnType<typeof setTimeout> | undefined;
  #alarmDue = Infinity;

  constructor(wake: () => void) {
    this.#wake = wake;
  }

  get size(): number {
    return this.#pending.size;
  }

  set(id: number, delay: number): void {
    const ms = Math.min(Math.max(delay || 0, 0), LONGEST_TIMER_MS);
    const due = performance.now() + ms;
    this.#pending.set(id, { ms, due });
    this.#wakeBy(due);
  }

  clear(id: number): void {
    this.#pending.delete(id);
  }

  hasShorterThan(limitMs: number): boolean {
    return [...this.#pending.values()].some(({ ms }) => ms < limitMs);
  }

  /** In order, skipping those that an earlier one clears. */
  *takeDue(): Generator<number> {
    const now = performance.now();
    this.#alarmDue = Infinity;
    for (const [id, { due }] of [...this.#pending].sort(([, a], [, b]) => a.due - b.due)) {
      if (due > now) return this.#wakeBy(due);
      if (this.#pending.delete(id)) yield id;
    }
  }

  #wakeBy(due: number): void {
    if (due >= this.#alarmDue) return;
    clearTimeout(this.#alarm);
    this.#alarmDue = due;
    this.#alarm = setTimeout(this.#wake, Math.max(due - performance.now(), RESOLUTION_MS));
  }
}
