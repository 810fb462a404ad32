import { html, nothing, type TemplateResult } from "lit";
import type { Budget } from "../../protocol/console.js";
import { formatBytes, formatCompact, formatHour } from "../format.js";
import { meter } from "./labels.js";

const OWNERS: Record<Budget["of"], string> = {
  server: "the server",
  tenant: "this tenant",
  "all-tenants": "all tenants",
  visitors: "all visitors",
  user: "this user",
};

/** Below this share, what is left is shown as a warning. */
const NEARLY_SPENT = 0.1;

export function budgetsCard(budgets: Budget[]): unknown {
  const [first] = budgets;
  if (!first) return nothing;
  return html`<section class="card">
    <div class="card-head">
      <h2>Budgets left today</h2>
      <p class="muted">Reset at ${formatHour(first.resetsAt)} UTC</p>
    </div>
    <ul class="bars">${budgets.map(budgetRow)}</ul>
  </section>`;
}

function budgetRow({ setting, counts, of, tenant, limit, left }: Budget): TemplateResult {
  const format = counts === "tokens" ? formatCompact : formatBytes;
  const share = limit > 0 ? left / limit : 0;
  return html`<li>
    <span title=${setting}>${counts === "tokens" ? "Tokens" : "Storage"} for <bdi>${tenant ?? OWNERS[of]}</bdi></span>
    <span class="muted"><b>${left > 0 ? format(left) : "None"}</b> of ${format(limit)} left</span>
    ${meter(share, share < NEARLY_SPENT ? "bad" : undefined)}
  </li>`;
}
