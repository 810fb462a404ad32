/** The search for an example has used all the work that it may. */
export class OutOfWork extends Error {}

/** A value can't be shown to fit or not, so it isn't used. */
export class Undecided extends Error {}

/** Bounds the time and memory spent on one example, whatever its schema asks for. */
export class Allowance {
  #left: number;

  constructor(steps: number) {
    this.#left = steps;
  }

  spend(steps = 1): void {
    this.#left -= steps;
    if (this.#left < 0) throw new OutOfWork();
  }
}
