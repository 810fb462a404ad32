import { recoverNextJsThrow } from "../functions/next-js-throws.js";
import type { AgentScope } from "./agent-scope.js";

/**
 * Does the work, and waits until the framework has rendered what it changed, a new route included.
 * The next call, and the context of the next step, then see that.
 */
export async function runAndRender(scope: AgentScope, work: () => unknown): Promise<unknown> {
  const address = globalThis.location?.href;
  const arrived = scope.watchArrival();
  async function caughtUp(): Promise<boolean> {
    const isCommitted = await scope.committed();
    return address === globalThis.location?.href ? isCommitted : arrived();
  }

  try {
    const value = await work();
    await caughtUp();
    return value;
  } catch (thrown) {
    if (await caughtUp()) throw thrown;
    // This throws again for all but the redirect of a Next.js action. Such an action has done its
    // work, but the model mustn't take the old page for the new.
    const redirect = recoverNextJsThrow(thrown);
    const note = `That page is taking long to load, and may still come. The user is at ${location.pathname}.`;
    return { ...redirect, note };
  }
}
