import {
  type CSSResultGroup,
  css,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { toError } from "../../base/to-error.js";
import type { Budget, ConversationPage, UserSummary } from "../../protocol/console.js";
import { apiUrl, fetchJson } from "../api.js";
import { ConsoleView } from "../console-view.js";
import { conversationTable, conversationTableStyles } from "../conversations/conversation-table.js";
import { fetchConversations } from "../conversations/fetch-conversations.js";
import { counted } from "../format.js";
import { budgetsCard } from "../parts/budgets.js";
import { icon } from "../parts/icons.js";
import { userName } from "../parts/labels.js";
import { notice } from "../parts/states.js";
import { sharedStyles } from "../shared-styles.js";

interface Data {
  summary: UserSummary;
  latest: ConversationPage;
  budgets: Budget[];
}

type Deletion =
  | { state: "running" }
  | { state: "failed"; message: string }
  | { state: "done"; deleted: UserSummary };

const userStyles = css`
  .problem { color: var(--_danger); }
`;

/** What is stored of one user, to export or delete. */
export class UserView extends ConsoleView<Data> {
  static override styles: CSSResultGroup = [sharedStyles, conversationTableStyles, userStyles];
  static override properties: PropertyDeclarations = { deletion: { state: true } };

  declare deletion: Deletion | undefined;

  get #hash(): string {
    return this.address.id as string;
  }

  get #dialog(): HTMLDialogElement | null {
    return this.renderRoot.querySelector("dialog");
  }

  protected get url(): string {
    return apiUrl(["users", this.#hash]);
  }

  protected async load(signal: AbortSignal): Promise<Data> {
    const user = this.#hash;
    const { today, firstDay = today } = this.session;
    const [summary, latest, { budgets }] = await Promise.all([
      fetchJson<UserSummary>(this.url, { signal }),
      fetchConversations({ user, from: firstDay, to: today }, 20, signal),
      fetchJson<{ budgets: Budget[] }>(apiUrl(["budgets"], { user }), { signal }),
    ]);
    return { summary, latest, budgets: budgets.filter(({ of }) => of === "user") };
  }

  protected override render(): TemplateResult {
    const { deletion } = this;
    const isDeleted = deletion?.state === "done";
    const summary = isDeleted ? undefined : this.data?.summary;
    return html`<div class="page-head">
        <div>
          <h1 tabindex="-1" data-title="User"><bdi>${summary ? userName(summary.user) : "User"}</bdi></h1>
          ${summary ? about(summary) : nothing}
        </div>
        ${summary ? this.#actions(summary) : nothing}
      </div>
      <div role="status" data-tone="good">${isDeleted ? this.#deleted(deletion.deleted) : nothing}</div>
      ${isDeleted ? nothing : this.whenLoaded((data) => [budgetsCard(data.budgets), this.#latest(data)])}`;
  }

  #actions(summary: UserSummary): TemplateResult {
    const { deletion } = this;
    const isRunning = deletion?.state === "running";
    return html`<div class="row">
        <a class="button" href=${apiUrl(["users", this.#hash, "export"])} download>${icon("download")}Export data</a>
        <button class="button danger" @click=${() => this.#dialog?.showModal()}>${icon("trash")}Delete data</button>
      </div>
      <dialog role="alertdialog" aria-labelledby="question" aria-describedby="consequence">
        <div class="stack">
          <h2 id="question">Delete the data of <bdi>${userName(summary.user)}</bdi>?</h2>
          <p id="consequence">This deletes ${holdings(summary)}, for you and for the user. It can't be undone. Anonymous totals, such as cost, stay.</p>
          ${deletion?.state === "failed" ? html`<p class="problem" role="alert">${deletion.message}</p>` : nothing}
          <div class="row">
            <button class="button" autofocus @click=${() => this.#dialog?.close()}>${isRunning ? "Close" : "Cancel"}</button>
            <button class="button primary danger" aria-disabled=${isRunning} @click=${this.#delete}>
              ${isRunning ? "Deleting…" : "Delete for good"}
            </button>
          </div>
        </div>
      </dialog>`;
  }

  #latest({ latest }: Data): TemplateResult {
    const { address } = this;
    const all = address.to(["conversations"], { user: this.#hash, range: "all", from: "", to: "" });
    return html`<section class="card list">
      <div class="card-head"><h2>Latest conversations</h2><a href=${all}>Search all of them</a></div>
      ${conversationTable(latest.conversations, address)}
    </section>`;
  }

  #deleted(deleted: UserSummary): TemplateResult {
    return notice({
      icon: "check",
      title: "The user's data is deleted",
      text: `That was ${holdings(deleted)}.`,
      action: html`<a class="button" href=${this.address.to(["conversations"])}>Back to conversations</a>`,
    });
  }

  async #delete(): Promise<void> {
    if (this.deletion?.state === "running") return;
    this.deletion = { state: "running" };
    try {
      const deleted = await fetchJson<UserSummary>(this.url, { method: "DELETE" });
      this.deletion = { state: "done", deleted };
      await this.updateComplete;
      this.focusHeading();
    } catch (error) {
      this.deletion = { state: "failed", message: toError(error).message };
      // It may have been closed meanwhile, and the failure must be seen.
      if (this.isConnected) this.#dialog?.showModal();
    }
  }
}

function holdings({ conversations, files }: UserSummary): string {
  return `${counted(conversations, "conversation")} and ${counted(files, "file")}`;
}

function about(summary: UserSummary): TemplateResult {
  const why = "A visitor, or a user who hasn't written since the console was turned on.";
  return html`<p class="muted">${holdings(summary)}. ${summary.user.id === undefined ? why : nothing}</p>`;
}
