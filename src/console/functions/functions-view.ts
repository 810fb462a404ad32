import { type CSSResultGroup, css, html, nothing, type TemplateResult } from "lit";
import type { FunctionFigures, FunctionList } from "../../protocol/console.js";
import { go } from "../address.js";
import { apiUrl, fetchJson } from "../api.js";
import { ConsoleView } from "../console-view.js";
import { counted, formatCount, NONE } from "../format.js";
import { icon } from "../parts/icons.js";
import { pill, type Tone } from "../parts/labels.js";
import { pageHead, pageHeadStyles } from "../parts/page-head.js";
import { nothingYet } from "../parts/states.js";
import { sharedStyles } from "../shared-styles.js";
import { COLUMNS, type Column, type Order, sortRows } from "./columns.js";

const ABOUT_SCRIPTS = "The model's scripts. Their calls count in the other rows.";

const functionStyles = css`
  .data tbody :is(th, td) { vertical-align: baseline; }
  .data th[scope="row"] { width: 44%; min-width: 230px; max-width: 0; }
  .name { font-size: 13px; font-weight: 600; }
  thead button { display: inline-flex; align-items: center; gap: 3px; min-height: 24px; border-radius: 4px; vertical-align: middle; }
  thead .number button { flex-direction: row-reverse; }
  thead button:hover, .data thead [aria-sort] { color: var(--_text); }
  thead svg { width: 12px; height: 12px; stroke-width: 2.4; }
  thead th:not([aria-sort]) svg { visibility: hidden; }
  .zero { color: var(--_muted); }
  .causes { align-items: center; margin-top: 5px; color: var(--_muted); font-size: 12px; }
  .causes a { display: flex; align-items: center; min-height: 24px; }
  .causes a:hover code { text-decoration: underline; }
  .causes code { font-size: 11.5px; }
  .unused { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 260px), 1fr)); gap: 12px 24px; padding: 0 18px 18px; list-style: none; }

  /* Each row becomes a block with labelled figures, and the headings a bar to sort by. */
  @media (max-width: 860px) {
    .data, .data :is(thead, tbody) { display: block; }
    .data tr { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 8px; padding: 12px 18px; border-top: 1px solid var(--_border); }
    table.data tr > :is(th, td):nth-child(n) { padding: 0; border: 0; text-align: start; white-space: normal; }
    .data thead tr { display: flex; flex-wrap: wrap; gap: 2px 8px; padding-block: 8px; background: var(--_surface); }
    .data thead button { flex-direction: row; }
    .data th[scope="row"] { grid-column: 1 / -1; width: auto; min-width: 0; max-width: none; }
    .data td::before { content: attr(data-label); display: block; color: var(--_muted); font-size: 11.5px; white-space: nowrap; }
  }
`;

export class FunctionsView extends ConsoleView<FunctionList> {
  static override styles: CSSResultGroup = [sharedStyles, pageHeadStyles, functionStyles];

  protected get url(): string {
    return apiUrl(["functions"], this.scope);
  }

  protected load(signal: AbortSignal): Promise<FunctionList> {
    return fetchJson(this.url, { signal });
  }

  get #sorting(): { key: string; order: Order } {
    const { sort = "calls", order } = this.address.query;
    return { key: sort, order: order === "ascending" ? order : "descending" };
  }

  protected override render(): TemplateResult {
    const head = {
      title: "Functions",
      about: "Which are called, and where they go wrong.",
      csv: apiUrl(["functions.csv"], this.scope),
    };
    return html`${pageHead(head, this.address, this.session)}
      ${this.whenLoaded(({ functions }) => [
        this.#called(functions.filter(({ calls }) => calls > 0)),
        neverCalled(functions.filter(({ calls }) => calls === 0)),
      ])}`;
  }

  #called(functions: FunctionFigures[]): TemplateResult {
    const { address, session } = this;
    if (functions.length === 0)
      return nothingYet({ icon: "braces", title: "No calls on these days" }, address, session);
    const { key, order } = this.#sorting;
    const calls = functions.reduce((sum, row) => sum + row.calls, 0);
    return html`<section class="card">
      <div class="card-head">
        <h2>Called</h2>
        <p class="muted">${counted(calls, "call")} of ${counted(functions.length, "function")}</p>
      </div>
      <div class="table-scroll">
        <table class="data">
          <thead><tr>${this.#heading("name", "Function")}${COLUMNS.map((column) => this.#heading(column.key, column.label))}</tr></thead>
          <tbody>${sortRows(functions, key, order).map((row) => this.#row(row))}</tbody>
        </table>
      </div>
    </section>`;
  }

  #heading(key: string, label: string): TemplateResult {
    const { key: sortedBy, order } = this.#sorting;
    const first: Order = key === "name" ? "ascending" : "descending";
    const reversed: Order = order === "ascending" ? "descending" : "ascending";
    const link = this.address.with({ sort: key, order: key === sortedBy ? reversed : first });
    return html`<th class=${key === "name" ? nothing : "number"} aria-sort=${key === sortedBy ? order : nothing}>
      <button @click=${() => go(link)}>${label}${icon(order === "ascending" ? "up" : "down")}</button>
    </th>`;
  }

  #row(row: FunctionFigures): TemplateResult {
    const { name, runsOn, failuresByCode, invalidFields } = row;
    const link = this.address.to(["conversations"], { function: name });
    const failures = failuresByCode.map(({ code, count }) => {
      const to = this.address.to(["conversations"], { function: name, failure: code });
      return html`<a href=${to}>${cause("bad", code, count)}</a>`;
    });
    const fields = invalidFields.map(({ field, count }) => cause("warning", field, count));
    return html`<tr>
      <th scope="row">
        <a class="mono name" href=${link}><bdi>${name}</bdi></a>
        ${runsOn === "server" ? pill("neutral", "Server") : nothing}
        ${description(row)}
        ${causes("Failed with", failures)} ${causes("Invalid fields", fields)}
      </th>
      ${COLUMNS.map((column) => cell(column, row))}
    </tr>`;
  }
}

function cell({ label, figure, format }: Column, row: FunctionFigures): TemplateResult {
  const value = figure(row);
  return html`<td class=${value ? "number" : "number zero"} data-label=${label}>${value === undefined ? NONE : format(value)}</td>`;
}

function description({ name, description: given }: FunctionFigures): unknown {
  const text = given ?? (name === "script" ? ABOUT_SCRIPTS : undefined);
  return text ? html`<p class="muted clip" title=${text}><bdi>${text}</bdi></p>` : nothing;
}

function cause(tone: Tone, name: string, count: number): TemplateResult {
  return pill(tone, html`<code dir="auto">${name}</code> <b>${formatCount(count)}</b>`);
}

function causes(label: string, pills: TemplateResult[]): unknown {
  return pills.length > 0 ? html`<p class="pills causes">${label} ${pills}</p>` : nothing;
}

function neverCalled(functions: FunctionFigures[]): unknown {
  if (functions.length === 0) return nothing;
  const items = functions.map(
    (row) => html`<li><bdi class="mono name">${row.name}</bdi>${description(row)}</li>`,
  );
  return html`<section class="card">
    <div class="card-head">
      <h2>Never called on these days</h2>
      <p class="muted">Nobody needed them, or their descriptions don't say when to use them.</p>
    </div>
    <ul class="unused">${items}</ul>
  </section>`;
}
