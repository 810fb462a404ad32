import type { Chart } from "chart.js";
import {
  type CSSResultGroup,
  css,
  html,
  LitElement,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { formatDay, NONE } from "../format.js";
import { sharedStyles } from "../shared-styles.js";
import { type ChartData, drawChart, type Series } from "./draw-chart.js";

const DARK = matchMedia("(prefers-color-scheme: dark)");

const chartStyles = css`
  .card { height: 100%; }
  .card-head { flex-wrap: nowrap; padding: 10px 10px 0 18px; }
  .legend { display: flex; flex-wrap: wrap; gap: 0 14px; padding: 0 18px 10px; color: var(--_muted); font-size: 12px; list-style: none; }
  .legend i { display: inline-block; width: 8px; height: 8px; margin-right: 6px; border-radius: 3px; background: currentColor; forced-color-adjust: none; }
  .plot { position: relative; height: 190px; margin: 0 16px 12px 10px; }
  .table-scroll { height: 202px; border-radius: 0 0 14px 14px; }
  .data :is(th, td) { padding-block: 6px; white-space: nowrap; }
  thead th { position: sticky; top: 0; }
  .button[aria-pressed="true"] { background: var(--_surface); color: var(--_text); }
`;

/** A chart by day, which can also be read as a table. */
export class ChartCard extends LitElement {
  static override styles: CSSResultGroup = [sharedStyles, chartStyles];
  static override properties: PropertyDeclarations = {
    data: { attribute: false },
    isTable: { state: true },
  };

  declare data: ChartData;
  declare isTable: boolean | undefined;
  #chart: Chart | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    DARK.addEventListener("change", this.#draw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    DARK.removeEventListener("change", this.#draw);
    this.#chart?.destroy();
  }

  protected override render(): TemplateResult {
    const { data, isTable = false } = this;
    const toggle = (): void => {
      this.isTable = !isTable;
    };
    const plot = html`<div class="plot"><canvas role="img" aria-label=${describe(data)}></canvas></div>`;
    return html`<section class="card">
      <div class="card-head">
        <h2>${data.title}</h2>
        <button class="button quiet" aria-pressed=${isTable} aria-label="Table of ${data.title}" @click=${toggle}>Table</button>
      </div>
      <ul class="legend" aria-hidden="true">${data.series.map(legendItem)}</ul>
      ${isTable ? table(data) : plot}
    </section>`;
  }

  protected override updated(): void {
    this.#draw();
  }

  readonly #draw = (): void => {
    this.#chart?.destroy();
    const canvas = this.renderRoot.querySelector("canvas");
    this.#chart = canvas ? drawChart(canvas, this.data) : undefined;
  };
}

function legendItem({ label, color }: Series): TemplateResult {
  return html`<li><i .style=${`color: var(--_series-${color})`}></i>${label}</li>`;
}

/** What a glance at the chart tells: where each series peaks. */
function describe({ title, days, series, format }: ChartData): string {
  const peaks = series.map(({ label, values }) => {
    const highest = values.reduce<number>((most, value = 0) => Math.max(most, value), 0);
    const day = days[values.indexOf(highest)];
    return highest > 0 && day
      ? `${label}: at most ${format(highest)}, on ${formatDay(day)}.`
      : `${label}: none.`;
  });
  return `${title}, by day. ${peaks.join(" ")}`;
}

function table({ title, days, series, format }: ChartData): TemplateResult {
  const cell = (value: number | undefined): TemplateResult =>
    html`<td class="number">${value === undefined ? NONE : format(value)}</td>`;
  const rows = days.map(
    (day, index) =>
      html`<tr><th scope="row">${formatDay(day)}</th>${series.map(({ values }) => cell(values[index]))}</tr>`,
  );
  return html`<div class="table-scroll" tabindex="0" role="group" aria-label=${title}>
    <table class="data">
      <thead><tr><th>Day (UTC)</th>${series.map(({ label }) => html`<th class="number">${label}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table>
  </div>`;
}
