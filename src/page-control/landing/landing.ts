// A call that loads a page returns before that page exists. So the page that leaves writes a note,
// and the one that finds it tells the model where it has landed, as part of the page's context.
// If it shows that a form has failed, it also corrects the outcome of that form's call.

import { pause } from "../../base/waiting.js";
import type { AgentClient } from "../../client/agent-client.js";
import { readStored, writeStored } from "../../client/page/stored.js";
import type { LateOutcomeSource } from "../../functions/late-outcome.js";
import { describeLanding, type Landing } from "./describe-landing.js";
import { judgeLanding, type Submit } from "./judge-landing.js";

/** A page that comes later than this after an action is put down to something else. */
const DEPARTURE_MS = 60_000;

const NOTE = "departure";
const CONTEXT = "landed-on";

interface Departure {
  at: number;
  submit?: Submit;
  /** A second load began, as when the user follows a link while a slow server answers. */
  wasOvertaken: boolean;
}

/** For just before an action that may load a page. Returns a function that takes the note back. */
export function noteDeparture(submit?: Submit): () => void {
  const isOver = new AbortController();
  let loads = 0;
  addEventListener("beforeunload", () => void loads++, { signal: isOver.signal });
  const write = (): void =>
    writeStored("sessionStorage", NOTE, { at: Date.now(), submit, wasOvertaken: loads > 1 });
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
    const { submit, wasOvertaken } = note;
    let landing: Landing | undefined;
    const describe = (): Landing => {
      landing ??= describeLanding(widestRoot(readers), { isRestored, wasOvertaken });
      return landing;
    };
    const context = {
      description: "the page that loaded after your last action on a page, as it was on arrival",
      data: () =>
        describe().path === location.pathname ? landing : "The user has moved on since.",
      lateOutcome: (callId) =>
        callId === submit?.callId
          ? judgeLanding(submit, describe(), widestRoot(readers))
          : undefined,
    } satisfies LateOutcomeSource & Record<string, unknown>;
    client.setContext(CONTEXT, context);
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
