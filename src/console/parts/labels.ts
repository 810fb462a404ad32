// The small things that several views show.
import { html, nothing, type TemplateResult } from "lit";
import type { ConsoleUser } from "../../protocol/console.js";
import type { TurnStatus } from "../../protocol/wire.js";
import type { Address } from "../address.js";
import { formatMoment } from "../format.js";
import { type IconName, icon } from "./icons.js";

export type Tone = "good" | "bad" | "warning" | "active" | "neutral";

export const STATUSES: Record<TurnStatus, { label: string; tone: Tone; icon: IconName }> = {
  DONE: { label: "Answered", tone: "good", icon: "check" },
  CANCELED: { label: "Stopped", tone: "neutral", icon: "ban" },
  ERROR: { label: "Failed", tone: "bad", icon: "alert" },
  RUNNING: { label: "Running", tone: "active", icon: "clock" },
  WAITING: { label: "Waiting", tone: "warning", icon: "clock" },
};

export function pill(tone: Tone, ...content: unknown[]): TemplateResult {
  return html`<span class="pill" data-tone=${tone}>${content}</span>`;
}

export function statusPill(status: TurnStatus): TemplateResult {
  const { tone, label, icon: name } = STATUSES[status];
  return pill(tone, icon(name), label);
}

/** Their id, or else enough of their hash to tell them from others. */
export function userName({ id, hash }: ConsoleUser): string {
  return id ?? `#${hash.slice(0, 10)}`;
}

export function userLink(user: ConsoleUser, address: Address): TemplateResult {
  return html`<a class="clip user" dir="auto" href=${address.to(["users", user.hash])}
    title=${user.id ?? user.hash}>${userName(user)}</a>`;
}

/** In UTC. Its tooltip has the reader's own time. */
export function moment(time: string): TemplateResult {
  const local = new Date(time).toLocaleString(undefined, { timeZoneName: "short" });
  return html`<time datetime=${time} title=${local}>${formatMoment(time)}</time>`;
}

/** A bar beside a figure, which says the same. `share` is from 0 to 1. */
export function meter(share: number, tone?: Tone): TemplateResult {
  // Set as a property, since the Content Security Policy forbids the `style` attribute.
  const style = `width: ${Math.min(share, 1) * 100}%`;
  return html`<div class="meter" data-tone=${tone ?? nothing} aria-hidden="true"><div .style=${style}></div></div>`;
}

export function csvLink(url: string): TemplateResult {
  return html`<a class="button" href=${url} download aria-label="Download as CSV">${icon("download")}CSV</a>`;
}
