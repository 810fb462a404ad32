import type { AgentClient } from "../client/agent-client.js";
import { fetchCode } from "./fetch-code.js";
import { isOn } from "./is-on.js";
import type { SourceOptions } from "./source-options.js";

/** Keeps on a client the functions of the sources that are turned on. With none, it fetches nothing. */
export class FunctionSources {
  wanted: SourceOptions & { client?: AgentClient } = {};
  #isInUse = false;

  /** With no client, it removes them all. */
  update(client?: AgentClient, { forms, pageControl, openapi }: SourceOptions = {}): void {
    const before = Object.values(this.wanted);
    this.wanted = { client, forms: isOn(forms), pageControl: isOn(pageControl), openapi };
    this.#isInUse ||= [forms, pageControl, openapi].some(isOn);
    const isSame = Object.values(this.wanted).every((value, index) => value === before[index]);
    if (isSame || !this.#isInUse) return;

    // Turns wait for the first try to fetch the code. If that fails they go on, and so do the tries.
    const updating = new Promise((settle) => {
      fetchCode(() => import("./update-sources.js"), settle).then(({ updateSources }) =>
        settle(updateSources(this)),
      );
    });
    client?.expectFunctions(updating);
  }
}
