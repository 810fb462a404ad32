import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { estimateTokens } from "../base/estimate-tokens.js";
import { docPath } from "../catalog/doc-path.js";
import { functionPage } from "../catalog/function-page.js";
import type { AgentClient } from "../client/agent-client.js";
import { type FunctionDeclaration, groupOf } from "../protocol/catalog.js";
import { type CatalogReport, toolTokens } from "./catalog-report.js";
import { docView } from "./doc-view.js";
import { count, emptyState, icon, movedIndex } from "./fragments.js";
import { RunForm } from "./run-form.js";

/** The list shows one page of this many, which follows the selection. */
const PAGE = 100;

/** The list of functions, and the docs and the form of the selected one. */
export class FunctionsPane {
  readonly #client: AgentClient;
  readonly #root: ShadowRoot;
  readonly #update: () => void;
  /** By declaration, so that a form keeps its values and its run until the function changes. */
  readonly #forms = new Map<string, RunForm>();
  #query = "";
  #selected: string | undefined;

  constructor(client: AgentClient, root: ShadowRoot, update: () => void) {
    this.#client = client;
    this.#root = root;
    this.#update = update;
  }

  get isRunning(): boolean {
    return [...this.#forms.values()].some((form) => form.isRunning);
  }

  show(name: string): void {
    this.#query = "";
    this.#select(name);
  }

  cancelRuns(): void {
    for (const form of this.#forms.values()) form.cancel();
  }

  render(report: CatalogReport): TemplateResult {
    if (report.functions.length === 0)
      return emptyState("No functions yet", "They appear here as the page registers them.");
    const words = this.#query.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = report.functions.filter(({ name, description }) =>
      words.every((word) => `${name} ${description}`.toLowerCase().includes(word)),
    );
    // A function that goes away stays selected, so that no other's Run button takes its place.
    const isGone =
      this.#selected !== undefined && !report.functions.some(({ name }) => name === this.#selected);
    if (!isGone && !matches.some(({ name }) => name === this.#selected))
      this.#selected = matches[0]?.name;

    const index = matches.findIndex(({ name }) => name === this.#selected);
    const fn = matches[index];
    let detail: unknown = emptyState("No match", "No name or description has all of these words.");
    if (fn) detail = keyed(fn.name, this.#renderDetail(fn, report));
    else if (isGone)
      detail = emptyState(`${this.#selected} is gone`, "The page no longer registers it.");
    return html`<div class="split">${this.#renderList(matches, index, report)}${detail}</div>`;
  }

  #select(name: string | undefined): void {
    this.#selected = name;
    this.#update();
    this.#root
      .querySelector("[role=option][aria-selected=true]")
      ?.scrollIntoView({ block: "nearest" });
  }

  /** `index` is that of the selected function among `matches`, or -1. */
  #renderList(
    matches: FunctionDeclaration[],
    index: number,
    report: CatalogReport,
  ): TemplateResult {
    const start = Math.floor(Math.max(0, index) / PAGE) * PAGE;
    const page = matches.slice(start, start + PAGE);
    const warned = new Set(report.warnings.flatMap(({ name, other }) => [name, other]));
    const onKey = (event: KeyboardEvent): void => {
      const next = movedIndex(event, ["ArrowUp", "ArrowDown"], index, matches.length);
      if (next !== undefined) this.#select(matches[next]?.name);
    };
    const onInput = (event: Event): void => {
      this.#query = (event.target as HTMLInputElement).value;
      const isRegistered = report.functions.some(({ name }) => name === this.#selected);
      this.#select(isRegistered ? this.#selected : undefined);
    };
    const options = page.map(
      (fn, offset) => html`<div role="option" id="function-${start + offset}"
        aria-selected=${start + offset === index} aria-posinset=${start + offset + 1}
        aria-setsize=${matches.length} @click=${() => this.#select(fn.name)}>
        <span class="name">${fn.name}</span>
        ${warned.has(fn.name) ? html`<span class="flag" role="img" aria-label="has a warning">${icon("warning")}</span>` : nothing}
        <span class="cost" title="Estimated tokens">≈${count(toolTokens(fn))}</span>
      </div>`,
    );
    // Paging wraps around at both ends.
    const turnTo = (to: number): void => this.#select((matches[to] ?? matches[0])?.name);
    const lastPage = matches.length - 1 - ((matches.length - 1) % PAGE);
    return html`<div class="sidebar">
      <input type="search" aria-label="Filter functions" placeholder="Filter functions"
        autocomplete="off" spellcheck="false" .value=${this.#query} @input=${onInput}
        @keydown=${(event: KeyboardEvent) => event.key.startsWith("Arrow") && onKey(event)}>
      <div role="listbox" aria-label="Functions" tabindex="0" ?hidden=${page.length === 0}
        aria-activedescendant=${index >= 0 ? `function-${index}` : nothing} @keydown=${onKey}>${options}</div>
      <div class="pager" ?hidden=${matches.length <= PAGE}>
        <span>${count(start + 1)}–${count(start + page.length)} of ${count(matches.length)}</span>
        <button class="tool" aria-label="Previous page" @click=${() => turnTo(start > 0 ? start - PAGE : lastPage)}>‹</button>
        <button class="tool" aria-label="Next page" @click=${() => turnTo(start + PAGE)}>›</button>
      </div>
    </div>`;
  }

  #renderDetail(fn: FunctionDeclaration, report: CatalogReport): TemplateResult {
    const key = JSON.stringify(fn);
    const form = this.#forms.get(key) ?? new RunForm(this.#client, fn, this.#update);
    this.#forms.set(key, form);
    const { scripts } = report.catalog;
    const isTool = !report.isSearched || !groupOf(fn.name);
    const warnings = report.warnings.filter(({ name, other }) => [name, other].includes(fn.name));
    return html`<div class="detail">
      <div class="heading">
        <h3>${fn.name}</h3>
        ${fn.readOnly ? html`<span class="chip">Read-only</span>` : nothing}
        <span class="chip">${isTool ? `≈${count(toolTokens(fn))} tokens in each request` : "Found by search"}</span>
      </div>
      ${warnings.slice(0, 3).map(({ message }) => html`<p class="notice">${icon("warning")}<span>${message}</span></p>`)}
      <div class="columns">
        <section aria-label="Try it"><div class="caption">Try it</div>${keyed(form, form.render())}</section>
        <section aria-label="Docs">${guard([fn, scripts], () => docs(fn, scripts))}</section>
      </div>
    </div>`;
  }
}

function docs(fn: FunctionDeclaration, scripts: boolean): TemplateResult {
  const lines = functionPage(fn, scripts).map(({ text }) => text);
  const tokens = count(estimateTokens(lines.join("\n")));
  // The first line is the name, which the pane already shows.
  return html`<div class="caption">Docs <span>${docPath(fn.name)} · ≈${tokens} tokens to read</span></div>
    ${docView(lines.slice(1).join("\n"))}`;
}
