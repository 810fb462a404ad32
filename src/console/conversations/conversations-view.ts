import { Task, TaskStatus } from "@lit/task";
import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import type { ConversationPage, FunctionList, MatchList } from "../../protocol/console.js";
import type { Query } from "../address.js";
import { apiUrl, fetchJson } from "../api.js";
import { ConsoleView } from "../console-view.js";
import { counted, formatMoment } from "../format.js";
import { pageHead, pageHeadStyles } from "../parts/page-head.js";
import { nothingYet, notice } from "../parts/states.js";
import { sharedStyles } from "../shared-styles.js";
import { conversationTable, conversationTableStyles } from "./conversation-table.js";
import { fetchConversations } from "./fetch-conversations.js";
import {
  FILTERS,
  filterStyles,
  filters,
  hasFilters,
  TURN_FILTERS,
  withoutFilters,
} from "./filters.js";

const PAGE_SIZE = 50;

export class ConversationsView extends ConsoleView<ConversationPage> {
  static override styles: CSSResultGroup = [
    sharedStyles,
    pageHeadStyles,
    filterStyles,
    conversationTableStyles,
  ];

  /** Only for suggestions, so the list doesn't wait for it or fail with it. */
  readonly #functions = new Task(this, {
    args: () => [apiUrl(["functions"], this.scope)],
    task: ([url], { signal }) => fetchJson<FunctionList>(url, { signal }),
  });

  /** Why each conversation is listed. The list doesn't wait for this either, or fail with it. */
  readonly #matches = new Task(this, {
    args: () => [this.#matchesUrl],
    task: async ([url], { signal }): Promise<MatchList> =>
      url ? fetchJson(url, { signal }) : { matches: [] },
  });

  get #matchesUrl(): string | undefined {
    const filter = this.address.pick(TURN_FILTERS);
    const conversations = this.data?.conversations.map(({ id }) => id).join(",");
    if (!conversations || !Object.values(filter).some(Boolean)) return undefined;
    return apiUrl(["matches"], { ...filter, conversations });
  }

  get #filter(): Query {
    return { ...this.scope, ...this.address.pick(FILTERS) };
  }

  protected get url(): string {
    return apiUrl(["conversations"], { ...this.#filter, cursor: this.address.query.cursor });
  }

  protected load(signal: AbortSignal): Promise<ConversationPage> {
    const query = { ...this.#filter, cursor: this.address.query.cursor };
    return fetchConversations(query, PAGE_SIZE, signal);
  }

  protected override render(): TemplateResult {
    const { address, session, data } = this;
    const head = {
      title: "Conversations",
      about: "What your users asked, the latest first.",
      csv: apiUrl(["conversations.csv"], this.#filter),
    };
    const called = this.#functions.value?.functions.filter(({ calls }) => calls > 0) ?? [];
    return html`${pageHead(head, address, session)}
      ${filters(
        address,
        called.map(({ name }) => name),
      )}
      <p class="unseen" role="status">${data ? `${counted(data.conversations.length, "conversation")} shown` : nothing}</p>
      ${this.whenLoaded((page) => this.#list(page))}`;
  }

  #list({ conversations, next, searchedBackTo }: ConversationPage): TemplateResult {
    const { address } = this;
    const { cursor } = address.query;
    if (conversations.length === 0 && !next && !cursor) return this.#empty();
    const pageLink = (label: string, to: string | undefined): TemplateResult =>
      html`<a class="button" href=${address.with({ cursor: to })} @click=${this.focusHeading}>${label}</a>`;
    const older = next
      ? pageLink(searchedBackTo ? "Search further back" : "Older", next)
      : undefined;
    const searched = searchedBackTo && `Searched back to ${formatMoment(searchedBackTo)}`;
    if (searched && conversations.length === 0) {
      const text = `${searched}. Older conversations may match.`;
      return notice({ icon: "search", title: "No match so far", text, action: older });
    }
    // Until its answer is there, the task's value is that for the filters before.
    const { status, value } = this.#matches;
    const matches = status === TaskStatus.COMPLETE ? value?.matches : undefined;
    return html`<section class="card list">
      ${conversationTable(conversations, address, matches)}
      <div class="card-foot">
        <p class="muted">${counted(conversations.length, "conversation")}${next || cursor ? " on this page" : ""}${searched ? ` · ${searched}` : ""}</p>
        <div class="row">${cursor ? pageLink("Newest", undefined) : nothing}${older}</div>
      </div>
    </section>`;
  }

  #empty(): TemplateResult {
    const { address, session } = this;
    if (!hasFilters(address) || !session.firstDay || session.isCatchingUp)
      return nothingYet(
        { icon: "speech", title: "No conversations on these days" },
        address,
        session,
      );
    return notice({
      icon: "search",
      title: "No conversation matches",
      text: "It must have all the words, match every filter, and lie in the chosen days.",
      action: html`<div class="row">
        <a class="button" href=${withoutFilters(address)}>Clear the filters</a>
        <a class="button" href=${address.with({ range: "all", from: "", to: "" })}>Search all days</a>
      </div>`,
    });
  }
}
