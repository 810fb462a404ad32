import {
  type CSSResultGroup,
  css,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import type { CallView } from "../../functions/call-view.js";
import type {
  UndoOptions,
  UndoOutcome,
  UndoProblem,
  UndoStatus,
  UndoView,
} from "../../protocol/undo.js";
import { icon } from "../all-icons.js";
import { ChatPart, defineTag } from "../chat-part.js";
import { pathIcon } from "../icons.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import type { Strings, Translate } from "../strings.js";
import { isForPeople } from "./call-outcome.js";
import { plainName, summarize } from "./plain-words.js";

const UNDO_ICON = pathIcon("undo", "M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11");

const STATES: Record<Exclude<UndoStatus, "available">, [keyof Strings, TemplateResult]> = {
  running: ["undoing", icon("spinner")],
  undone: ["undone", UNDO_ICON],
  "partly-undone": ["undonePartly", icon("alert")],
  failed: ["undoFailed", icon("alert")],
  unknown: ["undoUnknown", icon("alert")],
};

/** Why a press did nothing, by the outcome's code. */
const REFUSALS = new Map<string | undefined, keyof Strings>([
  ["unknown_function", "undoElsewhere"],
  ["result_unavailable", "undoNotKept"],
  ["invalid_arguments", "undoNotKept"],
  ["unreachable", "errorNetwork"],
]);

/** The codes of outcomes that the call's own state already tells of. */
const TOLD_BY_STATE = [undefined, "partly_undone", "undo_failed", "interrupted", "stopped"];

/** Stops each undo that this page runs, by call id. Its bar may be drawn anew meanwhile. */
const stoppers = new Map<string, AbortController>();

/** The foot of a card whose call can be taken back: the button, and then what came of it. */
class UndoBar extends ChatPart {
  static override properties: PropertyDeclarations = {
    call: { attribute: false },
    t: { attribute: false },
    onUndo: { attribute: false },
  };

  static override styles: CSSResultGroup = css`
    [part="undo"] { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; padding-block: 6px; padding-inline: 15px 10px; border-top: 1px solid var(--_border); font-size: 12.5px; --_tone: var(--_muted); }
    [part="custom-call"] [part="undo"] { padding: 6px 0 0; border: 0; }
    [part="undo"][data-undo="undone"] { --_tone: var(--_text); }
    [part="undo"][data-undo="failed"] { --_tone: var(--_danger); }
    [part="undo"]:is([data-undo="unknown"], [data-undo="partly-undone"]) { --_tone: var(--_warning); }
    [part="undo"] svg { flex: none; width: 15px; height: 15px; stroke-width: 2.2; }
    [part="undo"] [role="status"] { flex: 1; min-width: 0; color: var(--_muted); outline-offset: 2px; overflow-wrap: anywhere; }
    [part="undo"] b { display: flex; align-items: center; gap: 16px; color: var(--_tone); }
    [part="undo"] b ~ p { padding-inline-start: 31px; }
    [part="undo"] progress { width: 100%; margin: 2px 0; }
    [part="undo"] .so-far { width: 100%; color: var(--_muted); font-variant-numeric: tabular-nums; }
    [part="undo"] button { display: flex; align-items: center; gap: 6px; padding: 3px 10px; }
    @media (pointer: coarse) { [part="undo"] button { min-height: 40px; } }
  `;

  declare call: Pick<CallView, "invocationId" | "functionName"> & { undo: UndoView };
  declare onUndo: (options: UndoOptions) => Promise<UndoOutcome>;
  declare t: Translate;
  /** The last press on this page. It has no outcome until it has been answered. */
  #press: { invocationId: string; outcome?: UndoOutcome } | undefined;

  protected override render(): TemplateResult {
    const { t, call } = this;
    const { undo, invocationId } = call;
    const press = this.#press?.invocationId === invocationId ? this.#press : undefined;
    const status = press && !press.outcome && undo.remaining > 0 ? "running" : undo.status;
    const isScript = call.functionName === "script";
    const name = isScript ? t("script") : plainName(call.functionName);

    const label = t(status === "available" ? "undo" : "undoRest");
    const button = html`<button class="plain" part="undo-button" aria-label=${t("undoNamed", { action: label, name })}
      ${disabledAtFirst(invocationId)} @click=${this.#undo}>${UNDO_ICON}${label}</button>`;
    const state = status === "available" ? undefined : STATES[status];
    const lines =
      status === "running" ? [] : [...explain(undo, isScript, t), ...this.#refusal(press?.outcome)];
    return html`<div part="undo" data-undo=${status}>
      <div role="status" tabindex="-1">
        ${state ? html`<b>${state[1]}${t(state[0])}</b>` : nothing}
        ${lines.map((line) => html`<p><bdi>${line}</bdi></p>`)}
      </div>
      ${status === "running" && undo.total > 1 ? this.#progress(name) : nothing}
      ${status !== "running" && undo.remaining > 0 ? button : nothing}
    </div>`;
  }

  /** The counts are outside the status, so that a screen reader doesn't say each new one. */
  #progress(name: string): TemplateResult {
    const { t } = this;
    const { undo, invocationId } = this.call;
    const stop = html`<button class="plain" part="undo-stop" aria-label=${t("undoNamed", { action: t("stop"), name })}
      ${disabledAtFirst()} @click=${this.#stop}>${t("stop")}</button>`;
    return html`${stoppers.get(invocationId)?.signal.aborted === false ? stop : nothing}
      <progress max=${undo.total} value=${undo.total - undo.remaining} aria-label=${t("undoing")}></progress>
      <p class="so-far"><bdi>${describeCounts(undo, undo.remaining, t)}</bdi></p>`;
  }

  #refusal(outcome: UndoOutcome | undefined): string[] {
    if (!outcome || TOLD_BY_STATE.includes(outcome.code) || this.call.undo.remaining === 0)
      return [];
    const name = plainName(outcome.functionName ?? this.call.functionName);
    return [this.t(REFUSALS.get(outcome.code) ?? "callFailed", { name })];
  }

  async #undo(): Promise<void> {
    const { invocationId } = this.call;
    const press: { invocationId: string; outcome?: UndoOutcome } = { invocationId };
    this.#press = press;
    const stopper = stoppers.get(invocationId) ?? new AbortController();
    stoppers.set(invocationId, stopper);
    this.#afterPress();
    press.outcome = await this.onUndo({ signal: stopper.signal });
    stoppers.delete(invocationId);
    this.requestUpdate();
  }

  #stop(): void {
    stoppers.get(this.call.invocationId)?.abort();
    this.#afterPress();
  }

  /** The button is about to go, and the focus would fall out of the chat with it. */
  #afterPress(): void {
    this.querySelector<HTMLElement>("[role=status]")?.focus({ preventScroll: true });
    this.requestUpdate();
  }
}

function describeCounts(undo: UndoView, remaining: number, t: Translate): string {
  const counts: [keyof Strings, number][] = [
    ["countUndone", undo.undone],
    ["countUndoFailed", undo.failed],
    ["countUndoUnknown", undo.unknown],
    ["countUndoMissing", undo.missing],
    ["countUndoRemaining", remaining],
  ];
  return counts
    .filter(([, count]) => count > 0)
    .map(([text, count]) => t(text, { count }))
    .join(" · ");
}

/** What the state's word leaves out. Before the press, that is what an undo won't reach. */
function explain(undo: UndoView, isScript: boolean, t: Translate): string[] {
  const { status, problems } = undo;
  if (!isScript) return status === "unknown" ? [t("undoUnknownHint")] : problems.flatMap(reasonOf);

  const byFunction = (text: keyof Strings, figures: Record<string, number>): string[] =>
    Object.entries(figures).map(([name, count]) => t(text, { name: plainName(name), count }));
  const tally = describeCounts(undo, status === "available" ? 0 : undo.remaining, t);
  return [
    ...(tally ? [tally] : []),
    ...problems.map((problem) => nameProblem(problem, t)),
    ...(undo.interrupted ? [t("undoInterrupted")] : []),
    ...byFunction("undoNone", undo.withoutUndo),
    ...byFunction("undoPossiblyDone", undo.possiblyDone),
  ];
}

/** The app's own words on why an undo failed, if it had any. */
function reasonOf({ status, error }: UndoProblem): string[] {
  return status === "failed" && isForPeople(error) ? [error] : [];
}

/** Which of a script's calls wasn't undone, or only possibly was. */
function nameProblem(problem: UndoProblem, t: Translate): string {
  const call = `${plainName(problem.functionName)} ${summarizeJson(problem.arguments)}`;
  const [reason = t(problem.status === "failed" ? "undoFailed" : "undoUnknown")] =
    reasonOf(problem);
  return `${call} · ${reason}`;
}

function summarizeJson(json: string): string {
  // Long arguments were cut, and are no longer JSON.
  return json.endsWith("…") ? json : summarize(JSON.parse(json));
}

addEnglish(english);
defineTag("pagehand-undo", UndoBar);
