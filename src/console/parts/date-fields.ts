import { html, type TemplateResult } from "lit";
import type { ConsoleSession } from "../../protocol/console.js";
import { type Address, go } from "../address.js";
import { scopeOf } from "../scope.js";
import { typed } from "./typed.js";

const EARLIEST_DAY = "2000-01-01";

/** True while a key that edits a date is down. */
let isTyping = false;

/**
 * The first and the last day. A day from the calendar counts at once. One that is typed passes
 * through others on the way, so it counts at Enter or when its field is left.
 */
export function dateFields(address: Address, session: ConsoleSession): TemplateResult {
  const { from, to } = scopeOf(address, session);

  function apply({ currentTarget }: Event): void {
    const form = currentTarget as HTMLFormElement;
    const [first = "", last = ""] = Array.from(
      form.querySelectorAll("input"),
      ({ value }) => value,
    );
    const isNew = first !== from || last !== to;
    if (isNew && form.checkValidity()) go(address.with({ range: "", from: first, to: last }));
  }

  function onKey(event: KeyboardEvent): void {
    isTyping = event.type === "keydown" && /^(\d|Arrow)/.test(event.key);
    if (event.type === "keydown" && event.key === "Enter") apply(event);
  }

  const field = (label: string, day: string): TemplateResult =>
    html`<input type="date" aria-label=${label} required min=${EARLIEST_DAY} max=${session.today}
      .value=${typed(day)}>`;
  return html`<form class="dates" @keydown=${onKey} @keyup=${onKey} @focusout=${apply}
    @change=${(event: Event) => isTyping || apply(event)}>
    ${field("First day", from)}<span aria-hidden="true">–</span>${field("Last day", to)}
    <abbr title="Days and times are in Coordinated Universal Time">UTC</abbr>
  </form>`;
}
