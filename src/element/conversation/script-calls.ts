import { html, nothing, type TemplateResult } from "lit";
import type { CallView } from "../../functions/call-view.js";
import type { Effect } from "../../protocol/effect.js";
import { icon } from "../all-icons.js";
import type { Strings, Translate } from "../strings.js";
import { callEffect, callIcon, callReason, callState } from "./call-outcome.js";
import { plainName, summarize } from "./plain-words.js";

/** How many of its calls a script's card lists until it is opened. */
const LISTED_CALLS = 4;

const COUNT_TEXTS: [Effect, keyof Strings][] = [
  ["done", "countDone"],
  ["possibly-done", "countPossiblyDone"],
  ["not-done", "countNotDone"],
];

/** How many calls a script has made. It is 0 for anything but a script. */
export function countCalls({ calls = [], omittedCalls = 0 }: CallView): number {
  return calls.length + omittedCalls;
}

/** For each function that can change something: how many of the script's calls took effect. */
export function scriptEffects({ calls = [], omitted = [] }: CallView, t: Translate): unknown {
  const listed = calls.map((call) => ({ ...call, effect: callEffect(call), count: 1 }));
  const tally = new Map<string, Partial<Record<Effect, number>>>();
  for (const { functionName, readOnly, effect, count } of [...listed, ...omitted]) {
    if (readOnly || !effect) continue;
    const counts = tally.get(functionName);
    tally.set(functionName, { ...counts, [effect]: (counts?.[effect] ?? 0) + count });
  }
  if (tally.size === 0) return nothing;

  const rows = [...tally].map(([name, counts]) => {
    const figures = COUNT_TEXTS.map(([effect, text]) => {
      const count = counts[effect];
      return count ? html`<span data-effect=${effect}>${t(text, { count })}</span>` : nothing;
    });
    return html`<li><b><bdi>${plainName(name)}</bdi></b>${figures}</li>`;
  });
  return html`<ul part="script-effects">${rows}</ul>`;
}

export function scriptCalls(script: CallView, isExpanded: boolean, t: Translate): TemplateResult {
  const { calls = [] } = script;
  const listed = isExpanded ? calls : mostTelling(calls);
  const more = countCalls(script) - listed.length;
  return html`<ul part="script-calls">
    ${more > 0 ? html`<li class="hint">${t("moreCalls", { count: more })}</li>` : nothing}
    ${listed.map((call) => row(call, t))}
  </ul>`;
}

/** The latest calls, in their order. What hasn't succeeded is chosen first, and then the writes. */
function mostTelling(calls: readonly CallView[]): CallView[] {
  const rank = (call: CallView): number => {
    if (call.status !== "success") return 2;
    return call.readOnly ? 0 : 1;
  };
  const chosen = new Set(calls.toSorted((a, b) => rank(a) - rank(b)).slice(-LISTED_CALLS));
  return calls.filter((call) => chosen.has(call));
}

function row(call: CallView, t: Translate): TemplateResult {
  const effect = callEffect(call);
  return html`<li data-status=${call.status} data-effect=${effect ?? nothing}
    title=${callReason(call, t) ?? call.functionName}>
    ${icon(callIcon(call))}<bdi>${plainName(call.functionName)}</bdi>
    <bdi class="hint">${summarize(call.arguments)}</bdi>
    <span class=${effect === "done" ? "unseen" : "state"}>${callState(call, t)}</span>
  </li>`;
}
