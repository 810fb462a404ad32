import { type CSSResult, css, html, nothing, type TemplateResult } from "lit";
import type { ConsoleSession } from "../../protocol/console.js";
import { type Address, go } from "../address.js";
import { PRESETS, presetOf } from "../scope.js";
import { dateFields } from "./date-fields.js";
import { csvLink } from "./labels.js";
import { typed } from "./typed.js";

export interface PageHead {
  title: string;
  about: string;
  /** Where the view's table can be downloaded. */
  csv: string;
}

/** A view's heading, and the controls for its days and tenant. */
export function pageHead(
  head: PageHead,
  address: Address,
  session: ConsoleSession,
): TemplateResult {
  return html`<div class="page-head">
    <div>
      <h1 tabindex="-1">${head.title}</h1>
      <p class="muted">${head.about}</p>
    </div>
    <div class="row">
      ${presets(address)} ${dateFields(address, session)} ${tenants(address, session)} ${csvLink(head.csv)}
    </div>
  </div>`;
}

function presets(address: Address): TemplateResult {
  const chosen = presetOf(address);
  const links = PRESETS.map(
    ({ range, label }) =>
      html`<a href=${address.with({ range, from: "", to: "" })} aria-current=${range === chosen}>${label}</a>`,
  );
  return html`<div class="presets" role="group" aria-label="Range of days">${links}</div>`;
}

/** A field with suggestions, since the server names only so many tenants. */
function tenants(address: Address, session: ConsoleSession): unknown {
  const { tenant = "" } = address.query;
  if (session.tenants.length === 0 && !tenant) return nothing;
  const onChange = ({ target }: Event): void =>
    go(address.with({ tenant: (target as HTMLInputElement).value }));
  return html`<input class="tenant" type="search" list="tenants" aria-label="Tenant" placeholder="All tenants"
      .value=${typed(tenant)} @change=${onChange}>
    <datalist id="tenants">${session.tenants.map((name) => html`<option value=${name}></option>`)}</datalist>`;
}

export const pageHeadStyles: CSSResult = css`
  .presets, .dates {
    display: flex; align-items: center; border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.75); background: var(--_background);
  }
  .presets { gap: 2px; padding: 3px; }
  .presets a { flex: auto; padding: 3px 9px; border-radius: 6px; color: var(--_muted); font-size: 13px; font-weight: 500; text-align: center; white-space: nowrap; }
  .presets a:hover { color: var(--_text); text-decoration: none; }
  .presets [aria-current="true"] { background: color-mix(in srgb, var(--_accent) 12%, transparent); color: var(--_link); }
  .dates { color: var(--_muted); white-space: nowrap; }
  .dates input { flex: auto; height: 32px; padding-inline: 9px 4px; border: 0; }
  .dates input:invalid { color: var(--_danger); }
  .dates abbr { padding-inline: 4px 10px; font-size: 11.5px; text-decoration: none; }
  input.tenant { flex: auto; width: 130px; }
  @media (pointer: coarse) { .presets a { padding-block: 6px; } .dates input { height: 38px; } }
  @media (forced-colors: active) { .presets [aria-current="true"] { outline: 1px solid; } }
  @media (max-width: 520px) { .presets, .dates, .page-head > .row { width: 100%; } }
`;
