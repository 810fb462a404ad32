import { html, nothing, render, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { estimateTokens } from "../base/estimate-tokens.js";
import type { AgentClient } from "../client/agent-client.js";
import { readStored, writeStored } from "../client/page/stored.js";
import { approvalBar } from "./approval-bar.js";
import { type CatalogReport, catalogReport } from "./catalog-report.js";
import { docView } from "./doc-view.js";
import { count, icon, movedIndex } from "./fragments.js";
import { FunctionsPane } from "./functions-pane.js";
import { Timeline } from "./timeline.js";
import { TimelinePane } from "./timeline-pane.js";
import { warningsPane } from "./warnings-pane.js";

const TABS = ["Functions", "Timeline", "Warnings", "Guide"] as const;
type Tab = (typeof TABS)[number];

const CLOSED_KEY = "inspector-closed";

/** The frame around the panes: its tabs, its focus, and when it is drawn. */
export class Inspector {
  readonly #client: AgentClient;
  readonly #root: ShadowRoot;
  readonly #isInline: boolean;
  readonly #timeline = new Timeline();
  readonly #timelinePane = new TimelinePane(this.#timeline, () => this.#draw());
  readonly #functions: FunctionsPane;
  readonly #unsubscribers: (() => void)[];
  #report: CatalogReport | undefined;
  #tab: Tab = "Functions";
  #isOpen: boolean;
  #isLarge = false;
  #frame: number | undefined;

  constructor(
    client: AgentClient,
    root: ShadowRoot,
    { open, isInline }: { open?: boolean; isInline: boolean },
  ) {
    this.#client = client;
    this.#root = root;
    this.#isInline = isInline;
    this.#isOpen = this.#isInline || (open ?? !readStored("sessionStorage", CLOSED_KEY));
    this.#functions = new FunctionsPane(client, root, () => this.#draw());
    const drawSoon = (): void => {
      this.#frame ??= requestAnimationFrame(() => this.#draw());
    };
    this.#unsubscribers = [
      this.#timeline.record(client, drawSoon),
      client.on("functions:change", drawSoon),
    ];
    this.#draw();
  }

  /** Also cancels what was run by hand, since nobody may be left to approve it. */
  destroy(): void {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    cancelAnimationFrame(this.#frame ?? 0);
    this.#functions.cancelRuns();
  }

  #draw(): void {
    cancelAnimationFrame(this.#frame ?? 0);
    this.#frame = undefined;
    const focused = this.#root.activeElement;
    const asked = this.#find(".approval");
    render(this.#isOpen ? this.#renderPanel() : this.#renderLauncher(), this.#root);
    if (focused) this.#keepFocus(!focused.isConnected, asked);
  }

  /** The focus never moves to a button that acts, where a second key press would set it off. */
  #keepFocus(isLost: boolean, earlierApproval: HTMLElement | null): void {
    const approval = this.#find(".approval");
    const isNewApproval = approval !== null && approval !== earlierApproval;
    if (isNewApproval && (isLost || this.#functions.isRunning)) approval.focus();
    else if (isLost)
      (this.#find(".outcome") ?? this.#find("[role=tab][aria-selected=true]"))?.focus();
  }

  #find(selector: string): HTMLElement | null {
    return this.#root.querySelector(selector);
  }

  #toggle(isOpen: boolean): void {
    this.#isOpen = isOpen;
    writeStored("sessionStorage", CLOSED_KEY, !isOpen);
    this.#draw();
    this.#find(".launcher, [role=tab][aria-selected=true]")?.focus();
  }

  #showTab(tab: Tab): void {
    this.#tab = tab;
    this.#draw();
    this.#find(`#${tab}`)?.focus();
  }

  #renderLauncher(): TemplateResult {
    return html`<aside aria-label="Pagehand inspector" lang="en">
      <button class="launcher" @click=${() => this.#toggle(true)}>${icon("logo")}Inspector</button>
    </aside>`;
  }

  #renderPanel(): TemplateResult {
    const catalog = this.#client.getCatalog();
    if (this.#report?.catalog !== catalog) this.#report = catalogReport(catalog);
    const report = this.#report;
    const onKey = (event: KeyboardEvent): void => {
      // In a field, Escape may be closing a list of options or clearing the filter.
      const inField = (event.target as Element).matches("input, select, textarea");
      if (event.key === "Escape" && !inField && !this.#isInline) this.#toggle(false);
    };
    const resize = (): void => {
      this.#isLarge = !this.#isLarge;
      this.#draw();
    };
    const tools = html`
      <button class="tool" aria-label="Fill the window" aria-pressed=${this.#isLarge} @click=${resize}>${icon("expand")}</button>
      <button class="tool" aria-label="Close the inspector" @click=${() => this.#toggle(false)}>${icon("close")}</button>`;
    return html`<section class="panel" aria-label="Pagehand inspector" lang="en"
      ?data-large=${this.#isLarge} @keydown=${onKey}>
      <div class="header">
        <h2><span class="logo">${icon("logo")}</span><span class="title">Inspector</span></h2>
        ${this.#renderTabs(report)}${this.#isInline ? nothing : tools}
      </div>
      <div role="tabpanel" id="pane" aria-labelledby=${this.#tab}
        tabindex=${this.#tab === "Guide" ? 0 : nothing}>${this.#renderPane(report)}</div>
      ${approvalBar(this.#client)}
      <div class="footer">
        <span><b>≈${count(report.tokens)} tokens</b> in each request
          ${report.isSearched ? "for the guide and flat functions. The rest are found by search." : "for these functions."}</span>
        <span>Token counts are estimates.</span>
      </div>
    </section>`;
  }

  #renderTabs({ functions, warnings, refusal }: CatalogReport): TemplateResult {
    const counts: Record<Tab, number> = {
      Functions: functions.length,
      Timeline: this.#timeline.rows.size,
      Warnings: warnings.length + (refusal ? 1 : 0),
      Guide: 0,
    };
    const onKey = (event: KeyboardEvent): void => {
      const next = movedIndex(
        event,
        ["ArrowLeft", "ArrowRight"],
        TABS.indexOf(this.#tab),
        TABS.length,
      );
      if (next !== undefined) this.#showTab(TABS[next] as Tab);
    };
    const tabs = TABS.map(
      (
        tab,
      ) => html`<button role="tab" id=${tab} aria-controls="pane" aria-selected=${tab === this.#tab}
        tabindex=${tab === this.#tab ? 0 : -1} @click=${() => this.#showTab(tab)}>
        ${tab} ${counts[tab] > 0 ? html`<span class="count">${count(counts[tab])}</span>` : nothing}
      </button>`,
    );
    return html`<div role="tablist" aria-label="Views" @keydown=${onKey}>${tabs}</div>`;
  }

  #renderPane(report: CatalogReport): unknown {
    if (this.#tab === "Functions") return this.#functions.render(report);
    if (this.#tab === "Timeline") return this.#timelinePane.render();
    if (this.#tab === "Warnings") {
      return warningsPane(report, (name) => {
        this.#tab = "Functions";
        this.#functions.show(name);
        this.#find("[role=listbox]")?.focus();
      });
    }
    const { guide } = report;
    return html`<div class="guide">
      <h3 class="caption">The model's map of this page <span>/AGENT.md · ≈${count(estimateTokens(guide))} tokens</span></h3>
      ${guard([guide], () => docView(guide))}
    </div>`;
  }
}
