// A call that loads a page returns before that page exists. So the page that leaves writes a note,
// and the one that finds it tells the model where it has landed, as part of the page's context.

import { pause } from "../../base/waiting.js";
import type { AgentClient } from "../../client/agent-client.js";
import { readStored, writeStored } from "../../client/page/stored.js";
import { isOffLimits } from "../read/off-limits.js";
import { type PageSummary, summarizePage } from "./summarize-page.js";

/** A page that comes later than this after an action is put down to something else. */
const DEPARTURE_MS = 60_000;

const NOTE = "departure";
const CONTEXT = "landed-on";

interface Departure {
  at: number;
  /** Tells the page that left from any other. */
  from: number;
}

interface Landing extends PageSummary {
  /** Only if it is an error. Safari doesn't tell. */
  httpStatus?: number;
  /** The page's first JSON-LD, which WebMCP takes for a form's response. */
  data?: unknown;
}

const MOST_DATA_CHARACTERS = 4_000;

/** For just before an action that may load a page. Returns a function that takes the note back. */
export function noteDeparture(): () => void {
  const isOver = new AbortController();
  const write = (): void =>
    writeStored("sessionStorage", NOTE, { at: Date.now(), from: performance.timeOrigin });
  addEventListener("pagehide", write, { signal: isOver.signal, once: true });
  void pause(DEPARTURE_MS, isOver.signal).then(() => isOver.abort());
  return () => isOver.abort();
}

const reports = new WeakMap<AgentClient, { users: number; stop(): void }>();

/** Tells the model of this page if the agent's action led here. Several callers share one report. */
export function reportLanding(client: AgentClient): () => void {
  const report = reports.get(client) ?? { users: 0, stop: startReporting(client) };
  reports.set(client, report);
  report.users++;
  let isRemoved = false;
  return () => {
    if (isRemoved) return;
    isRemoved = true;
    if (--report.users > 0) return;
    report.stop();
    reports.delete(client);
  };
}

function startReporting(client: AgentClient): () => void {
  const stopped = new AbortController();

  function arrive(): void {
    client.removeContext(CONTEXT);
    const note = readStored<Departure>("sessionStorage", NOTE);
    if (!note || Date.now() - note.at > DEPARTURE_MS) return;
    // A page that Back restores from the cache finds its own note.
    if (note.from === performance.timeOrigin) return;
    let landing: Landing | undefined;
    client.setContext(CONTEXT, {
      description: "the page that loaded after your last action on a page, as it was on arrival",
      data() {
        landing ??= describeLanding();
        return landing.path === location.pathname ? landing : "The user has moved on since.";
      },
    });
  }

  // The note lasts as long as this page, since React may remove and add the functions at once. In
  // the capture phase, it goes before this page's own departure writes the next one.
  const forget = (): void => writeStored("sessionStorage", NOTE, undefined);
  addEventListener("pagehide", forget, { signal: stopped.signal, capture: true });
  addEventListener("pageshow", ({ persisted }) => persisted && arrive(), {
    signal: stopped.signal,
  });
  arrive();
  return () => {
    stopped.abort();
    client.removeContext(CONTEXT);
  };
}

function describeLanding(): Landing {
  const [entry] = performance.getEntriesByType("navigation") as { responseStatus?: number }[];
  const status = entry?.responseStatus ?? 0;
  return { ...summarizePage(), ...(status >= 400 && { httpStatus: status }), data: linkedData() };
}

function linkedData(): unknown {
  const script = document.querySelector('script[type="application/ld+json"]');
  const json = script?.textContent;
  if (!json || json.length > MOST_DATA_CHARACTERS || isOffLimits(script)) return undefined;
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
