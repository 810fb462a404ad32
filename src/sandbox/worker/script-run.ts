import { countBytes, cutToBytes } from "../../base/bytes.js";
import { type Json, nestsDeeperThan } from "../../base/json.js";
import { toError } from "../../base/to-error.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import { findRoundedNumber } from "../../schema/exact-numbers.js";
import type { Host } from "../bridge.js";
import {
  ALL_ARGUMENTS_CHARACTERS,
  argumentsLimit,
  CALLS_AT_ONCE,
  callLimit,
  figure,
  LOG_BYTES,
  memoryLimit,
  PENDING_TIMERS,
  stackLimit,
  stalled,
  timeLimit,
  timerLimit,
  VALUE_CHARACTERS,
  VALUE_LEVELS,
} from "../limits.js";
import type { Call, FromWorker, Job } from "../messages.js";
import { failureOutcome, successOutcome } from "./endings.js";
import type { Engine } from "./engine.js";
import { createNatives } from "./natives.js";
import { Timers } from "./timers.js";

const NAME_CHARACTERS = 500;
/** Each line costs this beyond its text, so that empty lines run out too. */
const LINE_BYTES = 8;

/** A script's event loop. It keeps the clock and bounds all that crosses to the page. */
export class ScriptRun {
  readonly #engine: Engine;
  readonly #job: Job;
  readonly #post: (message: FromWorker) => void;
  readonly #timers = new Timers(() => this.#step(() => this.#fireTimers()));
  readonly #queue: { call: Call; characters: number }[] = [];
  #calls = 0;
  #underWay = 0;
  #argumentCharacters = 0;
  #logBytes = 0;
  #spentMs = 0;
  #runningSince: number | undefined;
  #returned = false;
  #ended = false;

  constructor(engine: Engine, job: Job, post: (message: FromWorker) => void) {
    this.#engine = engine;
    this.#job = job;
    this.#post = post;
  }

  start(): void {
    this.#engine.install(this.#host(), this.#job.functions, () => this.#checkLimits());
    this.#step(() => this.#engine.start(this.#job.code));
  }

  settle(id: number, outcome: string): void {
    this.#underWay--;
    this.#step(() => this.#engine.send("settle", id, outcome));
  }

  #fireTimers(): void {
    for (const id of this.#timers.takeDue()) if (!this.#ended) this.#engine.send("fire", id);
  }

  #host(): Host {
    return {
      call: (id, name, json) => this.#enqueue(Number(id), String(name), String(json)),
      log: (line) => this.#log(String(line)),
      setTimer: (id, ms) => {
        if (this.#timers.size >= PENDING_TIMERS) this.#end(timerLimit());
        else this.#timers.set(Number(id), Number(ms));
      },
      clearTimer: (id) => this.#timers.clear(id),
      native: createNatives(),
      returned: () => {
        this.#returned = true;
      },
      succeed: (json, length) => this.#end(successOutcome(json, Number(length))),
      fail: (failure) => this.#end(failureOutcome(failure, this.#job.limits)),
    };
  }

  /** Lets the script run on the clock until it has to wait, and then decides what follows. */
  #step(work: () => void): void {
    if (this.#ended) return;
    if (this.#runningSince === undefined) {
      this.#runningSince = performance.now();
      this.#post({ type: "running", remainingMs: this.#job.limits.scriptMs - this.#spentMs });
    }
    try {
      work();
      this.#checkLimits();
      if (this.#ended) return;
      if (this.#underWay + this.#queue.length > 0) this.#waitForCalls(this.#runningSince);
      else if (!this.#awaitsTimer()) this.#finish();
    } catch (error) {
      // Recursion inside the engine's native code can overflow the worker's stack before its own.
      const overflow = /call stack|recursion/i.test(toError(error).message);
      const crash = `The script crashed its engine: ${toError(error).message}`;
      this.#end(overflow ? stackLimit() : failed("script_error", crash));
    }
  }

  #checkLimits(): void {
    const { limits } = this.#job;
    const now = performance.now();
    const spentMs = this.#spentMs + now - (this.#runningSince ?? now);
    if (this.#engine.outOfMemory) this.#end(memoryLimit(limits));
    else if (spentMs >= limits.scriptMs) this.#end(timeLimit(limits));
  }

  /** Stops the clock, and hands the page as many queued calls as may be under way. */
  #waitForCalls(runningSince: number): void {
    const calls: Call[] = [];
    let characters = 0;
    while (this.#underWay < CALLS_AT_ONCE && characters < VALUE_CHARACTERS) {
      const next = this.#queue.shift();
      if (!next) break;
      calls.push(next.call);
      characters += next.characters;
      this.#underWay++;
    }
    this.#spentMs += performance.now() - runningSince;
    this.#runningSince = undefined;
    this.#post({ type: "waiting", calls });
  }

  /** A timer too long ever to fire, such as the loser of a race, doesn't hold back a result. */
  #awaitsTimer(): boolean {
    return this.#timers.hasShorterThan(this.#returned ? this.#job.limits.scriptMs : Infinity);
  }

  /** Nothing is pending. The guest reports how the script ended; if it has not, it never can. */
  #finish(): void {
    if (this.#timers.size > 0) this.#note("Timers longer than the time limit were dropped.");
    this.#engine.send("finish");
    this.#end(stalled(this.#job.limits));
  }

  #enqueue(id: number, name: string, json: string): void {
    if (this.#ended) return;
    if (name.length > NAME_CHARACTERS) {
      throw new RangeError(`A function's name can't be over ${NAME_CHARACTERS} characters.`);
    }
    const characters = json.length;
    if (characters > VALUE_CHARACTERS) {
      throw new RangeError(
        `The arguments of ${name} are over the limit of ${figure(VALUE_CHARACTERS)} characters.`,
      );
    }
    const args: Json = JSON.parse(json);
    if (nestsDeeperThan(args, VALUE_LEVELS)) {
      throw new RangeError(
        `The arguments of ${name} nest past the limit of ${VALUE_LEVELS} levels.`,
      );
    }
    const numberProblem = findRoundedNumber(args);
    if (numberProblem) throw new RangeError(`${name} was not called: ${numberProblem}`);
    this.#argumentCharacters += characters;
    this.#calls++;
    if (this.#calls > this.#job.limits.scriptCalls) this.#end(callLimit(this.#job.limits));
    else if (this.#argumentCharacters > ALL_ARGUMENTS_CHARACTERS) this.#end(argumentsLimit());
    else this.#queue.push({ call: { id, name, args }, characters });
  }

  /**
   * Lines go out at once, since a script that has to be terminated can't hand them over.
   * Returns whether there is room for more.
   */
  #log(line: string): boolean {
    const room = LOG_BYTES - this.#logBytes;
    if (this.#ended || room < 0) return false;
    const kept = cutToBytes(line, room);
    if (kept === line && room >= LINE_BYTES) {
      this.#logBytes = Math.min(this.#logBytes + countBytes(line) + LINE_BYTES, LOG_BYTES);
      this.#post({ type: "log", line });
      return true;
    }
    this.#logBytes = Infinity;
    if (kept) this.#post({ type: "log", line: kept === line ? line : `${kept}…` });
    this.#note(`Console output past the limit of ${figure(LOG_BYTES)} bytes was left out.`);
    return false;
  }

  #note(text: string): void {
    this.#post({ type: "log", line: `[${text}]` });
  }

  #end(outcome: Outcome): void {
    if (this.#ended) return;
    this.#ended = true;
    const unsent = this.#queue.length;
    if (unsent > 0) this.#note(`Calls still queued at the end, and never made: ${figure(unsent)}.`);
    // A failed allocation can surface as any error, so it overrules what the script reported.
    const { outOfMemory } = this.#engine;
    this.#post({ type: "end", outcome: outOfMemory ? memoryLimit(this.#job.limits) : outcome });
  }
}
