import { setTimeout } from "node:timers/promises";
import { type Line, matches, parseReading, pick, type Wanted } from "./reading.js";

export type Solver = (agent: Agent, task: string) => Promise<unknown>;

type Call = (name: "readPage" | "actOnPage", args: object) => Promise<string>;
type Target = Line | Wanted;

/** Stops a solver that goes in circles. */
const MOST_CALLS = 200;

/** All that a solver has: the two functions, and the text that they give. */
export class Agent {
  readonly log: string[] = [];
  readonly actions: string[] = [];
  readonly #callFunction: Call;

  constructor(callFunction: Call) {
    this.#callFunction = callFunction;
  }

  async read(args: { ref?: string; query?: string } = {}): Promise<Line[]> {
    return parseReading(await this.#call("readPage", args));
  }

  async all(wanted: Wanted): Promise<Line[]> {
    return (await this.read()).filter((line) => matches(line, wanted));
  }

  /** Reads again a few times, since a page may take a moment to show what is wanted. */
  async find(wanted: Wanted): Promise<Line> {
    for (let tries = 0; tries < 8; tries++) {
      const [line] = await this.all(wanted);
      if (line) return line;
      await setTimeout(250);
    }
    return pick(await this.read(), wanted);
  }

  async act(action: string, target: Target, rest: { value?: unknown; to?: string } = {}) {
    const line =
      typeof target === "object" && "states" in target ? target : await this.find(target);
    this.actions.push(action);
    return this.#call("actOnPage", { actions: [{ action, ref: line.states.ref, ...rest }] });
  }

  click(target: Target) {
    return this.act("click", target);
  }

  fill(target: Target, value: string) {
    return this.act("fill", target, { value });
  }

  submit() {
    return this.click(/button "Submit"/i);
  }

  /** Fills the first empty text field, and submits. */
  async answer(value: string | number) {
    await this.fill((line) => line.role === "textbox" && !line.value, String(value));
    await this.submit();
  }

  async #call(...[name, args]: Parameters<Call>): Promise<string> {
    if (this.log.length > MOST_CALLS) throw new Error("The solver made too many calls.");
    const text = await this.#callFunction(name, args);
    this.log.push(`> ${name} ${JSON.stringify(args)}\n${text}`);
    return text;
  }
}
