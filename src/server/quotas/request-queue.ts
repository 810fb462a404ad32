interface Line {
  working: number;
  /** Each lets one waiting request in, oldest first. */
  waiting: (() => void)[];
}

/**
 * Lets only a few of an account's requests be worked on at once. Each may load a turn of many
 * megabytes, and without this any number of them could hold one while they wait for the database.
 */
export class RequestQueue {
  readonly #limit: number;
  readonly #lines = new Map<string, Line>();

  /** A limit of 0 lets every request in at once. */
  constructor(limit: number) {
    this.#limit = limit || Number.POSITIVE_INFINITY;
  }

  /** Resolves when the request may go ahead, with a function to call once when it is done. */
  async enter(account: string): Promise<() => void> {
    const line = this.#lines.get(account) ?? { working: 0, waiting: [] };
    this.#lines.set(account, line);
    if (line.working < this.#limit) line.working++;
    else await new Promise<void>((resolve) => line.waiting.push(resolve));

    return () => {
      const next = line.waiting.shift();
      // Not at once: SQLite answers without yielding, so a long line would keep all others waiting.
      if (next) setImmediate(next);
      else if (--line.working === 0) this.#lines.delete(account);
    };
  }
}
