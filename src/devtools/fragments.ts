import { html, nothing, svg, type TemplateResult } from "lit";
import { shorten } from "../base/text.js";
import type { CallStatus } from "../functions/call-view.js";

const SHOWN_CHARACTERS = 20_000;

const ICONS = {
  logo: "m8 7-5 5 5 5m8-10 5 5-5 5M13.5 5l-3 14",
  close: "M6 6l12 12M18 6 6 18",
  expand: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  warning:
    "M12 10v4m0 3v.01M10.3 4.3 2.6 17.6A2 2 0 0 0 4.3 20.5h15.4a2 2 0 0 0 1.7-2.9L13.7 4.3a2 2 0 0 0-3.4 0Z",
  play: "M7 5v14l12-7Z",
};

const STATUS_WORDS: Record<CallStatus, string> = {
  streaming: "Being written",
  pending: "Waiting",
  "awaiting-approval": "Needs approval",
  "awaiting-answer": "Needs an answer",
  running: "Running",
  success: "Success",
  error: "Error",
  cancelled: "Cancelled",
  unknown: "Interrupted",
};

export function icon(name: keyof typeof ICONS): TemplateResult {
  return html`<svg viewBox="0 0 24 24" aria-hidden="true">${svg`<path d=${ICONS[name]} />`}</svg>`;
}

export function statusChip(status: CallStatus): TemplateResult {
  return html`<span class="chip" data-status=${status}>${STATUS_WORDS[status]}</span>`;
}

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function duration(ms: number): string {
  return ms < 1_000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1_000).toFixed(1)} s`;
}

export function textBlock(text: string | undefined): TemplateResult | typeof nothing {
  if (text === undefined) return nothing;
  const start = shorten(text, SHOWN_CHARACTERS);
  const rest = start === text ? "" : `\n… ${count(text.length - start.length)} more characters`;
  return html`<pre tabindex="0">${start}${rest}</pre>`;
}

export function jsonBlock(value: unknown): TemplateResult | typeof nothing {
  return textBlock(JSON.stringify(value, undefined, 2));
}

export function emptyState(title: string, hint: string): TemplateResult {
  return html`<div class="empty"><h3>${title}</h3><p>${hint}</p></div>`;
}

/** The index that an arrow key, Home or End leads to in a list of tabs or options. */
export function movedIndex(
  event: KeyboardEvent,
  [previousKey, nextKey]: [string, string],
  index: number,
  length: number,
): number | undefined {
  const targets = { [previousKey]: index - 1, [nextKey]: index + 1, Home: 0, End: length - 1 };
  const target = targets[event.key];
  if (target === undefined || length === 0) return undefined;
  event.preventDefault();
  return (target + length) % length;
}
