import { html, nothing, type TemplateResult } from "lit";
import type { CatalogReport } from "./catalog-report.js";
import { count, emptyState, icon } from "./fragments.js";

const SHOWN = 200;

export function warningsPane(
  { warnings, refusal }: CatalogReport,
  showFunction: (name: string) => void,
): TemplateResult {
  if (warnings.length === 0 && !refusal)
    return emptyState("No warnings", "No description looks vague or like another one.");
  const item = (title: string, message: string, names: (string | undefined)[]): TemplateResult =>
    html`<li>${icon("warning")}<div><h3>${title}</h3><p>${message}</p></div>
      ${names.map((name) => name && html`<button class="button name" @click=${() => showFunction(name)}>${name}</button>`)}
    </li>`;
  const hidden = warnings.length - SHOWN;
  return html`<ul class="warnings">
    ${refusal ? item("No message can be sent", refusal, []) : nothing}
    ${warnings
      .slice(0, SHOWN)
      .map(({ kind, name, other, message }) =>
        item(kind === "vague" ? "Vague description" : "Near-duplicate descriptions", message, [
          name,
          other,
        ]),
      )}
    ${hidden > 0 ? html`<li class="muted">${count(hidden)} more are marked in the list of functions.</li>` : nothing}
  </ul>`;
}
