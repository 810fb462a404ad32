import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Message } from "../../client/snapshot.js";
import { english } from "../../element/languages/english.js";
import { addEnglish, Translator } from "../../element/languages/translator.js";
import type { Strings, Translate } from "../../element/strings.js";
import type { Transcript } from "../../protocol/console.js";
import { go } from "../address.js";
import { apiUrl, fetchJson, request } from "../api.js";
import { ConsoleView } from "../console-view.js";
import { icon } from "../parts/icons.js";
import { moment, userLink } from "../parts/labels.js";
import { sharedStyles } from "../shared-styles.js";
import type { CaseDialog } from "./case-dialog.js";
import { styles } from "./styles.js";
import { type Turn, turnCard } from "./turn-card.js";

interface Page extends Transcript<Message> {
  isFirst: boolean;
}

addEnglish(english);

/** The chat speaks to the user. Here its reader is someone else. */
const OWNER_TEXTS: Partial<Strings> = {
  you: "User",
  arguments: "Arguments",
  technical: "Error",
  editedByYou: "The user changed the arguments before approving.",
  "awaiting-answer": "Needs an answer",
};

/** One conversation, drawn by the chat's own views. */
export class TranscriptView extends ConsoleView<Page> {
  static override styles: CSSResultGroup = [sharedStyles, styles];

  /** The chat's view of files gets their content from its host's `client`. */
  readonly client = { getAttachment: (id: string): Promise<File> => this.#fetchFile(id) };
  readonly #translator = new Translator(this);
  /** The cards that the reader has opened, or closed while the address has them all open. */
  readonly #toggled = new Set<string>();

  get #path(): string[] {
    return ["conversations", this.address.id as string];
  }

  get #isAllOpen(): boolean {
    return this.address.query.calls === "open";
  }

  protected get url(): string {
    return apiUrl(this.#path, { cursor: this.address.query.cursor });
  }

  protected override get question(): string {
    return `${this.url} ${this.address.query.turn}`;
  }

  /** If the address names a turn, it goes on to the page that has it. */
  protected async load(signal: AbortSignal): Promise<Page> {
    const { cursor, turn } = this.address.query;
    const first = await fetchJson<Transcript<Message>>(this.url, { signal });
    const hasTurn = ({ turns }: Transcript<Message>): boolean =>
      turns.some(({ id }) => id === turn);
    let page = first;
    while (turn && page.next && !hasTurn(page))
      page = await fetchJson(apiUrl(this.#path, { cursor: page.next }), { signal });
    if (!hasTurn(page)) page = first;
    return { ...page, isFirst: page === first && !cursor };
  }

  protected override arrive(): void {
    const linked = this.renderRoot.querySelector<HTMLElement>(".turn[aria-current]");
    if (!linked || history.state) super.arrive();
    else linked.focus();
  }

  protected override render(): TemplateResult {
    const conversation = this.data?.conversation;
    return html`<a class="crumb" href=${this.address.to(["conversations"])}>${icon("back")}All conversations</a>
      <div class="page-head">
        <div>
          <h1 tabindex="-1" data-title="Conversation"><bdi>${conversation?.title.trim() || "Conversation"}</bdi></h1>
          ${conversation ? this.#about(conversation) : nothing}
        </div>
        ${conversation ? html`<button class="button" @click=${this.#toggleAll}>${this.#isAllOpen ? "Close" : "Open"} all calls</button>` : nothing}
      </div>
      ${this.whenLoaded((page) => [
        repeat(
          page.turns,
          ({ id }) => id,
          (turn) => this.#turn(turn),
        ),
        this.#pages(page),
      ])}
      <console-case></console-case>`;
  }

  #about({ user, tenant, createdAt }: Page["conversation"]): TemplateResult {
    return html`<div class="row about muted">
      ${userLink(user, this.address)}
      ${tenant ? html`<span>Tenant: <bdi>${tenant}</bdi></span>` : nothing}
      <span>Started ${moment(createdAt)}</span>
      <span>Times are in UTC</span>
    </div>`;
  }

  #turn(turn: Turn): TemplateResult {
    const { address } = this;
    const caseUrl = apiUrl([...this.#path, "turns", turn.id, "case"]);
    return turnCard(turn, {
      // The page is in English, which needs no fetching.
      t: this.#translator.translate(OWNER_TEXTS) as Translate,
      currency: this.session.currency,
      link: address.with({ turn: turn.id, cursor: address.query.cursor }),
      isLinked: address.query.turn === turn.id,
      isExpanded: (key) => this.#toggled.has(key) !== this.#isAllOpen,
      onToggle: (key) => {
        if (!this.#toggled.delete(key)) this.#toggled.add(key);
        this.requestUpdate();
      },
      onSaveCase: () => this.renderRoot.querySelector<CaseDialog>("console-case")?.open(caseUrl),
    });
  }

  #pages({ isFirst, next }: Page): unknown {
    if (isFirst && !next) return nothing;
    const link = (label: string, cursor: string | undefined): TemplateResult =>
      html`<a class="button" href=${this.address.with({ cursor, turn: "" })} @click=${this.focusHeading}>${label}</a>`;
    return html`<div class="row pages">
      ${isFirst ? nothing : link("From the start", undefined)} ${next ? link("Later turns", next) : nothing}
    </div>`;
  }

  #toggleAll(): void {
    const { cursor } = this.address.query;
    this.#toggled.clear();
    go(this.address.with({ cursor, calls: this.#isAllOpen ? "" : "open" }));
  }

  /** The server sends every file as plain bytes, so its name and type come from the transcript. */
  async #fetchFile(id: string): Promise<File> {
    const file = (this.data?.turns ?? [])
      .flatMap(({ messages }) => messages.flatMap(({ parts }) => parts))
      .flatMap((part) => (part.type === "call" ? (part.call.files ?? []) : part))
      .filter((part) => part.type === "file")
      .find((part) => part.id === id);
    const response = await request(apiUrl([...this.#path, "files", id]));
    return new File([await response.blob()], file?.name ?? id, { type: file?.mediaType });
  }
}
