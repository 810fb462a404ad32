import { randomId } from "../../base/random-id.js";
import { pause } from "../../base/waiting.js";
import { type PreparedUndo, runUndo } from "../../functions/run-undo.js";
import { AgentError } from "../../protocol/errors.js";
import { DEFAULT_HANDLER_MS } from "../../protocol/limits.js";
import {
  endCurrent,
  INTERRUPTED_UNDO,
  type UndoOutcome,
  type UndoReport,
  type UndoRequest,
  type UndoTally,
} from "../../protocol/undo.js";
import type { UndoReply } from "../../protocol/wire.js";
import { attachmentGetter } from "../files/call-files.js";
import { isTransient } from "../http/connectivity.js";
import { Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import { receive } from "../turn/receive.js";

/** How often a run reports its progress, which also tells the server that its page is alive. */
const REPORT_MS = 1_000;

/** The call that is to be undone, and the visit of the page that does it. */
export interface UndoSite {
  services: Services;
  callId: string;
  /** Aborts when the page, its client or its user goes. */
  signal: AbortSignal;
  /** Aborts when the user wants no further call undone. */
  stop?: AbortSignal;
  tellOtherTabs(conversationId: string): void;
}

/** Makes one request, and shows the state that it brings. */
export async function requestUndo(
  { services, callId, signal }: UndoSite,
  request: Omit<UndoRequest, "callId"> = {},
): Promise<UndoReply> {
  const exchange = { method: "POST", body: { callId, ...request }, signal } as const;
  const reply = await new Transport(services).json<UndoReply>("/undo", exchange);
  const turn = reply.edited ?? reply.turn;
  services.turns.change(turn.id, (known) => receive(known, { type: "turn", turn }));
  return reply;
}

/** Repeats the request for as long as the server is out of reach or asks for patience. */
export function persistUndo(
  site: UndoSite,
  request: Omit<UndoRequest, "callId"> = {},
): Promise<UndoReply> {
  return site.services.connectivity.persist(() => requestUndo(site, request), {
    signal: site.signal,
    mayRepeat: (error) =>
      isTransient(error) || (error instanceof AgentError && error.statusCode === 429),
  });
}

/** This page's hold on a call's undo, from its claim to its last report. */
export class UndoRun {
  /** What has happened so far. It names a `current` call only once that call's `undo` has begun. */
  tally: UndoTally;
  readonly #site: UndoSite;
  readonly #conversationId: string;
  readonly #identity: Pick<UndoReport, "run" | "token">;
  readonly #working = new AbortController();
  readonly #ended = new AbortController();
  #sequence = 0;

  constructor(site: UndoSite, { turn, report }: UndoReply, tally: UndoTally) {
    this.#site = site;
    this.#conversationId = turn.conversationId;
    this.#identity = { run: (report?.run ?? 0) + 1, token: randomId() };
    this.tally = tally;
  }

  /**
   * Does `work` if the server grants this page the undo, and resolves with the server's last word.
   * `claimed` is the tally that is to stand if the page is never heard of again. `work` resolves
   * with the reason, if it couldn't do all.
   */
  async hold(claimed: UndoTally, work: () => Promise<UndoOutcome | undefined>): Promise<UndoReply> {
    const site = this.#site;
    this.#reportOnLeaving();
    try {
      const reply = await persistUndo(site, { report: this.#report(true, claimed) });
      if (reply.report?.token !== this.#identity.token) return reply;
      site.tellOtherTabs(this.#conversationId);
      void this.#keepReporting(claimed);
      const refusal = await work().finally(() => this.#working.abort());
      return { ...(await persistUndo(site, { report: this.#lastReport() })), refusal };
    } finally {
      this.#ended.abort();
      site.tellOtherTabs(this.#conversationId);
    }
  }

  /** Runs the undo of the call that `started` names as current, and counts it. */
  async undo(undo: PreparedUndo, started: UndoTally, invocationId: string): Promise<void> {
    const { services, signal } = this.#site;
    signal.throwIfAborted();
    this.tally = started;
    const getAttachment = attachmentGetter(services, signal);
    const context = { signal, invocationId, conversationId: this.#conversationId, getAttachment };
    const ending = await runUndo(
      undo,
      context,
      services.options.limits?.handlerMs ?? DEFAULT_HANDLER_MS,
    );
    this.tally = endCurrent(started, ending);
  }

  #report(isRunning: boolean, tally: UndoTally): UndoReport {
    return { ...this.#identity, sequence: this.#sequence++, isRunning, tally };
  }

  #lastReport(): UndoReport {
    return this.#report(false, endCurrent(this.tally, INTERRUPTED_UNDO));
  }

  async #keepReporting(claimed: UndoTally): Promise<void> {
    const { signal } = this.#working;
    const atClaim = this.tally;
    for (;;) {
      await pause(REPORT_MS, signal);
      if (signal.aborted) return;
      // What the claim says may be about to happen is taken back only by the last report.
      const report = this.#report(true, this.tally === atClaim ? claimed : this.tally);
      await requestUndo(this.#site, { report }).catch(() => {});
    }
  }

  /** Without this report the server would wait for the lease, and know less. */
  #reportOnLeaving(): void {
    const { services, callId, signal } = this.#site;
    const { owner, secret = services.memory.visitorSecret } = services.memory.tab;
    const sayFarewell = (): void => {
      const body = { callId, report: this.#lastReport() };
      void new Transport(services).farewell("/undo", body, { owner, secret });
    };
    signal.addEventListener("abort", sayFarewell, { signal: this.#ended.signal });
  }
}
