/** Frameworks draw within a few microtasks of an event. */
const MICROTASKS = 30;

/**
 * Tells what an action sets off from what the page does by itself, as a clock does. The action's own
 * work is its events, the timers and frames that those ask for, and the microtasks after each. Nothing
 * else can run in between.
 */
export class OwnWork {
  #running = 0;

  get isRunning(): boolean {
    return this.#running > 0;
  }

  /** Counts the rest of this task as the action's. */
  async begin(): Promise<void> {
    this.#running++;
    for (let count = 0; count < MICROTASKS; count++) await undefined;
    this.#running--;
  }

  /** A callback that the action's work hands to the browser is the action's work too. */
  follow<Callback extends CallableFunction>(callback: Callback): Callback {
    if (!this.isRunning) return callback;
    return new Proxy(callback, {
      apply: (target, self, args) => {
        void this.begin();
        return Reflect.apply(target, self, args);
      },
    });
  }
}
