import { type CSSResult, css, html, nothing, type TemplateResult } from "lit";
import { type Address, go } from "../address.js";
import { GAP_TEXTS } from "../gaps/gap-texts.js";
import { icon } from "../parts/icons.js";
import { STATUSES } from "../parts/labels.js";
import { typed } from "../parts/typed.js";

/** The address and the server use the same names. */
export const TURN_FILTERS = ["q", "ending", "feedback", "function", "failure", "gapKind", "gapKey"];

/** The tenant is part of every view's scope. */
export const FILTERS = [...TURN_FILTERS, "user"];

const ENDINGS = (["DONE", "CANCELED", "ERROR"] as const).map((ending) => [
  ending,
  STATUSES[ending].label,
]);

export function hasFilters({ query }: Address): boolean {
  return FILTERS.some((name) => query[name]);
}

export function withoutFilters(address: Address): string {
  return address.to(["conversations"]);
}

export function filters(address: Address, functionNames: string[]): TemplateResult {
  const { query } = address;
  const apply = (event: Event): void => {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget as HTMLFormElement)];
    go(
      address.with(Object.fromEntries(fields.map(([name, value]) => [name, String(value).trim()]))),
    );
  };
  const field = (name: string, label: string, placeholder: string): TemplateResult =>
    html`<input type="search" name=${name} aria-label=${label} placeholder=${placeholder} dir="auto"
      list=${name === "function" ? "functions" : nothing} autocomplete="off" .value=${typed(query[name] ?? "")}>`;
  const choice = (name: string, label: string, options: string[][]): TemplateResult =>
    html`<div class="choice"><select name=${name} aria-label=${label}>
      ${[["", `Any ${name}`], ...options].map(
        ([value, text]) =>
          html`<option value=${value} .selected=${value === (query[name] ?? "")}>${text}</option>`,
      )}
    </select>${icon("chevron")}</div>`;

  return html`<form class="filters" role="search" @submit=${apply} @change=${apply}>
    <div class="words">${icon("search")}${field("q", "Words", "Search conversations")}</div>
    ${field("user", "User", "User ID")}
    ${field("function", "Function", "Function")}
    <datalist id="functions">${functionNames.map((name) => html`<option value=${name}></option>`)}</datalist>
    ${choice("ending", "Ending", ENDINGS)}
    ${choice("feedback", "Feedback", [
      ["up", "Thumbs up"],
      ["down", "Thumbs down"],
    ])}
    <button class="button primary">Search</button>
    ${failureFilter(address)} ${gapFilter(address)}
  </form>`;
}

function gapFilter(address: Address): unknown {
  const { gapKind, gapKey, gapLabel = gapKey } = address.query;
  const texts = Object.entries(GAP_TEXTS).find(([kind]) => kind === gapKind)?.[1];
  if (!texts) return nothing;
  const without = address.with({ gapKind: "", gapKey: "", gapLabel: "" });
  return linkedFilter(texts.title, gapLabel, without);
}

function failureFilter(address: Address): unknown {
  const { failure } = address.query;
  return failure ? linkedFilter("Failed with", failure, address.with({ failure: "" })) : nothing;
}

/** A filter that has no field, since a link in another view sets it. */
function linkedFilter(title: string, value: unknown, without: string): TemplateResult {
  return html`<p class="linked">
    <span class="pill" data-tone="active">
      <span>${title}: <bdi>${value}</bdi></span>
      <a href=${without} aria-label="Remove this filter">${icon("close")}</a>
    </span>
  </p>`;
}

export const filterStyles: CSSResult = css`
  .filters { display: flex; flex-wrap: wrap; gap: 8px; margin-bottom: 16px; }
  .filters > input, .choice { position: relative; flex: 1 1 130px; width: 130px; }
  .choice select { width: 100%; padding-right: 28px; appearance: none; }
  .choice svg { position: absolute; top: 50%; right: 8px; translate: 0 -50%; color: var(--_muted); pointer-events: none; }
  .words { position: relative; flex: 5 1 280px; }
  .words svg { position: absolute; top: 50%; left: 11px; translate: 0 -50%; color: var(--_muted); }
  .words input { width: 100%; padding-left: 34px; }
  .linked { flex-basis: 100%; }
  .linked .pill { padding: 2px 4px 2px 12px; border-radius: 14px; font-size: 13px; }
  .linked a { display: grid; flex: none; place-items: center; width: 24px; height: 24px; }
  @media (max-width: 520px) { .filters .button { width: 100%; } }
`;
