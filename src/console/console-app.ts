import { Task, TaskStatus } from "@lit/task";
import { type CSSResultGroup, html, LitElement, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { ConsoleSession } from "../protocol/console.js";
import { Address } from "./address.js";
import { apiUrl, fetchJson } from "./api.js";
import { appStyles } from "./app-styles.js";
import { formatShare } from "./format.js";
import { type IconName, icon } from "./parts/icons.js";
import { failure, notice, skeleton } from "./parts/states.js";
import { sharedStyles } from "./shared-styles.js";

const CATCHING_UP_POLL_MS = 5_000;

const TABS: [section: string, label: string, icon: IconName][] = [
  ["overview", "Overview", "chart"],
  ["conversations", "Conversations", "speech"],
  ["functions", "Functions", "braces"],
  ["gaps", "Gaps", "bulb"],
];

/** The frame: it follows the address, keeps the session, and shows one view. */
export class ConsoleApp extends LitElement {
  static override styles: CSSResultGroup = [sharedStyles, appStyles];

  #address = new Address(location.hash);
  #poll: ReturnType<typeof setTimeout> | undefined;
  /** Each new session makes the view ask for its data again. */
  readonly #session = new Task(this, {
    args: () => [],
    task: (_, { signal }) => fetchJson<ConsoleSession>(apiUrl(["session"]), { signal }),
    onComplete: ({ isCatchingUp }) => {
      clearTimeout(this.#poll);
      if (isCatchingUp) this.#poll = setTimeout(this.#refresh, CATCHING_UP_POLL_MS);
    },
  });

  constructor() {
    super();
    // The browser would restore the position before the view has its data.
    history.scrollRestoration = "manual";
    addEventListener("click", () => history.replaceState({ scrollY }, ""));
    addEventListener("hashchange", () => {
      this.#address = new Address(location.hash);
      this.requestUpdate();
    });
  }

  readonly #refresh = (): void => void this.#session.run();

  protected override render(): TemplateResult {
    const session = this.#session.value;
    return html`<div class="theme"><div class="app">
      <header>
        <div class="bar">
          <p class="brand"><span class="logo">${icon("spark")}</span><b>Pagehand</b> Console</p>
          <nav aria-label="Views">${TABS.map((tab) => this.#tab(...tab))}</nav>
          ${session?.tenant === undefined ? nothing : html`<p class="pill tenant">Tenant: <bdi>${session.tenant}</bdi></p>`}
          <button class="button quiet" aria-label="Refresh" title="Refresh" @click=${this.#refresh}>
            ${icon("refresh")}
          </button>
        </div>
      </header>
      <main>
        <div role="status">${session?.isCatchingUp ? catchingUp(session) : nothing}</div>
        ${session ? keyed(this.#address.path, this.#view(session)) : this.#withoutSession()}
      </main>
    </div></div>`;
  }

  #tab(section: string, label: string, name: IconName): TemplateResult {
    const current = this.#address.section === section ? "page" : nothing;
    return html`<a href=${this.#address.to([section])} aria-current=${current}>${icon(name)}${label}</a>`;
  }

  #withoutSession(): TemplateResult {
    const { status, error } = this.#session;
    return html`<h1 class="unseen">Pagehand console</h1>
      ${status === TaskStatus.ERROR ? failure(error, this.#refresh) : skeleton()}`;
  }

  #view(session: ConsoleSession): TemplateResult {
    const address = this.#address;
    switch (address.id ? `${address.section}/:id` : address.section) {
      case "overview":
        return html`<console-overview .address=${address} .session=${session}></console-overview>`;
      case "conversations":
        return html`<console-conversations .address=${address} .session=${session}></console-conversations>`;
      case "conversations/:id":
        return html`<console-transcript .address=${address} .session=${session}></console-transcript>`;
      case "functions":
        return html`<console-functions .address=${address} .session=${session}></console-functions>`;
      case "gaps":
        return html`<console-gaps .address=${address} .session=${session}></console-gaps>`;
      case "users/:id":
        return html`<console-user .address=${address} .session=${session}></console-user>`;
      default:
        return html`<h1 class="unseen">Not found</h1>
          ${notice({
            icon: "search",
            title: "There is no such page",
            text: "The address may be mistyped or cut short.",
            action: html`<a class="button" href="#/overview">Go to the overview</a>`,
          })}`;
    }
  }
}

function catchingUp({ progress }: ConsoleSession): TemplateResult {
  // A screen reader would otherwise say each new count.
  const count =
    progress && html`<b aria-live="off">${formatShare(progress.done, progress.total)}</b>`;
  return html`<p class="banner">
    ${icon("spinner")}Earlier conversations are still being counted, so figures and searches are
    incomplete. This page updates by itself. ${count}
  </p>`;
}
