import { type CSSResultGroup, css, html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Budget, ModelTokens, Overview } from "../../protocol/console.js";
import { apiUrl, fetchJson } from "../api.js";
import { ConsoleView } from "../console-view.js";
import { formatCompact, formatCost, formatCount, formatShare } from "../format.js";
import { budgetsCard } from "../parts/budgets.js";
import { meter } from "../parts/labels.js";
import { pageHead, pageHeadStyles } from "../parts/page-head.js";
import { nothingYet } from "../parts/states.js";
import { scopeBefore } from "../scope.js";
import { sharedStyles } from "../shared-styles.js";
import { chartsOf } from "./charts.js";
import { tiles } from "./tiles.js";

interface Data {
  overview: Overview;
  before: Overview | undefined;
  budgets: Budget[];
}

const overviewStyles = css`
  .tiles { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 1px; overflow: hidden; background: var(--_border); }
  .tiles > div { position: relative; padding: 14px 18px; background: var(--_background); }
  .tiles dt { color: var(--_muted); font-size: 13px; font-weight: 500; }
  .tiles .muted { font-size: 12px; }
  .figure { display: flex; flex-wrap: wrap; align-items: center; gap: 0 8px; }
  .figure b { font-size: 24px; letter-spacing: -0.02em; }
  .columns { grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); }
  .data th[scope="row"] { min-width: 140px; }
  @media (max-width: 860px) {
    .tiles { grid-template-columns: repeat(2, minmax(0, 1fr)); }
    .tiles > div { padding: 12px 14px; }
    .figure b { font-size: 21px; }
  }
`;

export class OverviewView extends ConsoleView<Data> {
  static override styles: CSSResultGroup = [sharedStyles, pageHeadStyles, overviewStyles];

  protected get url(): string {
    return apiUrl(["overview"], this.scope);
  }

  protected async load(signal: AbortSignal): Promise<Data> {
    const { scope, session } = this;
    const [overview, { budgets }] = await Promise.all([
      fetchJson<Overview>(this.url, { signal }),
      fetchJson<{ budgets: Budget[] }>(apiUrl(["budgets"], { tenant: scope.tenant }), { signal }),
    ]);
    const earlier = scopeBefore(scope);
    // Days from before the first turn, or today alone, which isn't over, would compare unfairly.
    const isComparable =
      earlier.from >= (session.firstDay ?? session.today) && scope.from < session.today;
    const before = isComparable
      ? await fetchJson<Overview>(apiUrl(["overview"], earlier), { signal })
      : undefined;
    return { overview, before, budgets };
  }

  protected override render(): TemplateResult {
    const head = {
      title: "Overview",
      about: "How much your agent is used, and how well it does.",
      csv: apiUrl(["overview.csv"], this.scope),
    };
    return html`${pageHead(head, this.address, this.session)}${this.whenLoaded((data) => this.#figures(data))}`;
  }

  #figures({ overview, before, budgets }: Data): unknown {
    const { address, session } = this;
    if (overview.totals.turns === 0) {
      const empty = nothingYet(
        { icon: "chart", title: "No turns on these days" },
        address,
        session,
      );
      return [empty, budgetsCard(budgets)];
    }
    const charts = (): TemplateResult[] =>
      chartsOf(overview, session.currency).map(
        (data) => html`<console-chart .data=${data}></console-chart>`,
      );
    return html`${tiles(overview.totals, before?.totals, session.currency)}
      <div class="columns">${guard([overview], charts)} ${this.#errors(overview)} ${budgetsCard(budgets)}</div>
      ${this.#models(overview.totals.models)}`;
  }

  #errors({ errors, totals }: Overview): unknown {
    if (errors.length === 0) return nothing;
    const rows = errors.map(
      ({ code, count }) => html`<li>
        <a href=${this.address.to(["conversations"], { ending: "ERROR", failure: code })}><code>${code}</code></a>
        <b>${formatCount(count)}</b>${meter(count / totals.endings.ERROR, "bad")}
      </li>`,
    );
    return html`<section class="card">
      <div class="card-head">
        <h2>Why turns failed</h2>
        <a href=${this.address.to(["conversations"], { ending: "ERROR" })}>See the conversations</a>
      </div>
      <ul class="bars">${rows}</ul>
    </section>`;
  }

  #models(models: ModelTokens[]): unknown {
    if (models.length === 0) return nothing;
    const { currency } = this.session;
    const rows = models.map(
      ({ model, inputTokens, cachedInputTokens, outputTokens, cost }) => html`<tr>
        <th scope="row">${model ? html`<code>${model}</code>` : "Not recorded"}</th>
        <td class="number">${formatCompact(inputTokens)}</td>
        <td class="number">${formatShare(cachedInputTokens, inputTokens)}</td>
        <td class="number">${formatCompact(outputTokens)}</td>
        <td class="number">${cost === undefined ? "No price" : formatCost(cost, currency)}</td>
      </tr>`,
    );
    const columns = ["Input", "Cached", "Output", "Cost"];
    return html`<section class="card">
      <div class="card-head"><h2>Tokens by model</h2></div>
      <div class="table-scroll" tabindex="0" role="group" aria-label="Tokens by model">
        <table class="data">
          <thead><tr><th>Model</th>${columns.map((name) => html`<th class="number">${name}</th>`)}</tr></thead>
          <tbody>${rows}</tbody>
        </table>
      </div>
    </section>`;
  }
}
