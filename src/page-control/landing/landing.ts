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
}

interface Landing extends PageSummary {
  /** Why this page may not be the answer to the action. */
  caution?: string;
  /** Only if it is an error. Safari doesn't tell. */
  httpStatus?: number;
  /** The page's first JSON-LD, which WebMCP takes for a form's response. */
  data?: unknown;
}

interface NavigationEntry {
  type?: string;
  responseStatus?: number;
}

const MOST_DATA_CHARACTERS = 4_000;

const CHECK_FIRST =
  "so it may not be the answer to your action. That may have worked all the same: check before you repeat it.";

/** By the type of the navigation. The real answer may have been slow, or an error page with no chat. */
const CAUTIONS: Record<string, string> = {
  back_forward: `This page came by Back or Forward, ${CHECK_FIRST}`,
  reload: `This page came by a reload, ${CHECK_FIRST}`,
};

/** For just before an action that may load a page. Returns a function that takes the note back. */
export function noteDeparture(): () => void {
  const isOver = new AbortController();
  const write = (): void => writeStored("sessionStorage", NOTE, { at: Date.now() });
  addEventListener("pagehide", write, { signal: isOver.signal, once: true });
  void pause(DEPARTURE_MS, isOver.signal).then(() => isOver.abort());
  return () => isOver.abort();
}

interface Reader {
  /** The part of the page that it may read, if not all of it. */
  root?: Element;
}

const reports = new WeakMap<AgentClient, { readers: Set<Reader>; stop(): void }>();

/** Tells the model of this page if the agent's action led here. Several callers share one report. */
export function reportLanding(client: AgentClient, root?: Element): () => void {
  const readers = reports.get(client)?.readers ?? new Set<Reader>();
  const report = reports.get(client) ?? { readers, stop: startReporting(client, readers) };
  reports.set(client, report);
  const reader = { root };
  readers.add(reader);
  return () => {
    if (!readers.delete(reader) || readers.size > 0) return;
    report.stop();
    reports.delete(client);
  };
}

function widestRoot(readers: Set<Reader>): Element {
  const roots = Array.from(readers, ({ root }) => root);
  return (roots.every(Boolean) && roots[0]) || document.documentElement;
}

function startReporting(client: AgentClient, readers: Set<Reader>): () => void {
  const stopped = new AbortController();

  function arrive(isRestored: boolean): void {
    client.removeContext(CONTEXT);
    const note = readStored<Departure>("sessionStorage", NOTE);
    if (!note || Date.now() - note.at > DEPARTURE_MS) return;
    let landing: Landing | undefined;
    client.setContext(CONTEXT, {
      description: "the page that loaded after your last action on a page, as it was on arrival",
      data() {
        landing ??= describeLanding(widestRoot(readers), isRestored);
        return landing.path === location.pathname ? landing : "The user has moved on since.";
      },
    });
  }

  // The note lasts as long as this page, since React may remove and add the functions at once. In
  // the capture phase, it goes before this page's own departure writes the next one.
  const forget = (): void => writeStored("sessionStorage", NOTE, undefined);
  addEventListener("pagehide", forget, { signal: stopped.signal, capture: true });
  addEventListener("pageshow", ({ persisted }) => persisted && arrive(true), {
    signal: stopped.signal,
  });
  arrive(false);
  return () => {
    stopped.abort();
    client.removeContext(CONTEXT);
  };
}

/** `isRestored` is for a page that Back has taken from the browser's cache, with no new navigation. */
function describeLanding(root: Element, isRestored: boolean): Landing {
  const [entry] = performance.getEntriesByType("navigation") as NavigationEntry[];
  const status = entry?.responseStatus ?? 0;
  return {
    caution: CAUTIONS[isRestored ? "back_forward" : (entry?.type ?? "")],
    ...summarizePage(root),
    ...(status >= 400 && { httpStatus: status }),
    data: linkedData(root),
  };
}

function linkedData(root: Element): unknown {
  const script = root.querySelector('script[type="application/ld+json"]');
  const json = script?.textContent;
  if (!json || json.length > MOST_DATA_CHARACTERS || isOffLimits(script)) return undefined;
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
