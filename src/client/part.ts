import type { Connectivity } from "./http/connectivity.js";
import { unreachable } from "./http/unreachable.js";
import type { AgentClientOptions } from "./options.js";

interface Network {
  options: AgentClientOptions;
  connectivity: Connectivity;
}

/** Code that a page fetches when it first needs it. `parts.ts` lists them all. */
export class Part<Code> {
  /**
   * Undefined until the part has come. Read it where nothing can be awaited, as in `pagehide`, or
   * where there is nothing to do unless the part has been used.
   */
  loaded: Code | undefined;
  readonly #fetch: () => Promise<Code>;
  readonly #base: Part<unknown> | undefined;
  #loading: Promise<Code> | undefined;

  /** `base` is a part that this one builds on, and is loaded with it. */
  constructor(fetch: () => Promise<Code>, base?: Part<unknown>) {
    this.#fetch = fetch;
    this.#base = base;
  }

  /** All callers share one promise, since separate imports may resolve out of order. */
  load(): Promise<Code> {
    this.#loading ??= Promise.all([this.#fetch(), this.#base?.load()]).then(
      ([code]) => {
        this.loaded = code;
        return code;
      },
      (error) => {
        this.#loading = undefined;
        throw error;
      },
    );
    return this.#loading;
  }

  /** For a client. A failed download counts as being offline, and so may be tried again. */
  loadFor({ options }: Network): Promise<Code> {
    return this.load().catch((cause) => Promise.reject(unreachable(options.baseUrl, cause)));
  }

  /** Does the work at once if the part is here, and otherwise as soon as it is. */
  async use<Value>(
    services: Network,
    work: (code: Code) => Value | Promise<Value>,
  ): Promise<Value> {
    return work(this.loaded ?? (await this.loadFor(services)));
  }

  /** For work that nobody awaits. It keeps trying, and gives undefined if the signal aborts first. */
  waitFor(services: Network, signal: AbortSignal): Promise<Code | undefined> {
    return services.connectivity
      .persist(() => this.loadFor(services), { signal })
      .catch(() => undefined);
  }
}
