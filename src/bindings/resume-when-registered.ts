import { pause } from "../base/waiting.js";
import type { AgentClient } from "../client/agent-client.js";
import type { AgentClientOptions } from "../client/options.js";
import { readStored, writeStored } from "../client/page/stored.js";
import { ROUTE_MS } from "./declare-navigation.js";

/** How long registrations must rest before the page counts as set up. */
const QUIET_MS = 100;

/** What a page had registered when it was left in the middle of a turn. */
interface LeftPage {
  path: string;
  functions: string[];
}

/**
 * Starts a client that was made with `autoResume: false`. A framework can't tell whether a lazy
 * route is still to come, so a page that is reloaded in mid-turn waits for the functions it had.
 */
export async function resumeWhenRegistered(
  client: AgentClient,
  { baseUrl, storageKey = "" }: AgentClientOptions,
  signal: AbortSignal,
): Promise<void> {
  const key = `${baseUrl}:${storageKey}:left`;
  const names = (): string[] => client.getCatalog().functions.map(({ name }) => name);
  const left = readStored<LeftPage>("sessionStorage", key);

  if (left) {
    const expected = left.path === location.pathname ? left.functions : [];
    const deadline = performance.now() + ROUTE_MS;
    for (let ready = false; !ready && !signal.aborted && performance.now() < deadline; ) {
      const catalog = client.getCatalog();
      await pause(QUIET_MS, signal);
      const present = new Set(names());
      ready = catalog === client.getCatalog() && expected.every((name) => present.has(name));
    }
  }
  if (signal.aborted) return;
  writeStored("sessionStorage", key, undefined);

  const onHide = (): void => {
    const { status } = client.getSnapshot();
    const inTurn = status === "working" || status === "awaiting-approval";
    const page: LeftPage = { path: location.pathname, functions: names() };
    writeStored("sessionStorage", key, inTurn ? page : undefined);
  };
  // Capturing, so that it runs before the client's own listener ends the page's turns.
  addEventListener("pagehide", onHide, { capture: true, signal });
  client.resume();
}
