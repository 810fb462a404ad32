import type { ReactiveElement } from "lit";
import type { AgentClient } from "../client/agent-client.js";
import { readStored, writeStored } from "../client/page/stored.js";
import type { Snapshot } from "../client/snapshot.js";
import type { Registry, RegistryConfig } from "../functions/registry.js";
import { ClientBinding } from "./client-binding.js";
import { hasRefusedFiles, waitingKeys } from "./snapshot-facts.js";
import type { Strings } from "./strings.js";

/** What the chat and its parts need of `<rtc-agent>`. */
export interface ChatHost extends ReactiveElement {
  open: boolean;
  readonly inline: boolean;
  readonly noAttachments: boolean | undefined;
  strings: Partial<Strings> | undefined;
  suggestions: readonly string[];
  /** The server of the element's own client. */
  readonly ownServerUrl: string;
  toggle(open: boolean): void;
}

/** What the tab keeps for its next page. */
interface Kept {
  open: boolean;
  focused?: boolean;
  draft?: string;
  conversationId?: string;
  writing?: Chat["writing"];
}

/**
 * The state of one chat, apart from how it is drawn. It can outlive its element: when the page
 * swaps its body, the new `<rtc-agent>` becomes the host of the same chat.
 */
export class Chat {
  host: ChatHost;
  /** Names the chat's stored state. Undefined until the element has its place in the page. */
  key: string | undefined;
  /** The registry that the page gave, and the config that it was made from, if any. */
  functions: { registry: Registry; config?: RegistryConfig } | undefined;
  /** The element's attributes that mirror a property, as opposed to those from the page's markup. */
  readonly mirrored = new Map<string, string | null>();
  /** Whether the focus is in the chat, or was until its element was taken away. */
  hasFocus = false;
  /**
   * Unfinished edits, comments, titles and forms, by the id of what they are for. One shows
   * only beside what it is for, and so never to another user.
   */
  writing: Readonly<Record<string, string | undefined>> = {};
  readonly binding = new ClientBinding({
    serverUrl: () => this.host.ownServerUrl,
    key: () => this.key ?? "",
    onChange: () => this.#redrawSoon(),
    onUserChange: () => this.#onUserChange(),
  });
  #draft = "";
  #screen: "chat" | "history" = "chat";
  #shown: Snapshot | undefined;
  /** The last page's draft, held back until the server shows that the user is the same. */
  #withheld: Kept | undefined;
  /** Somebody has typed or pressed something on this page, as opposed to an earlier one. */
  #wasUsed = false;
  #saved = "";
  #frame: number | undefined;

  constructor(host: ChatHost) {
    this.host = host;
  }

  get draft(): string {
    return this.#draft;
  }

  set draft(draft: string) {
    this.#draft = draft;
    this.#wasUsed ||= draft !== "";
    this.host.requestUpdate();
  }

  /** Keeps what is being written for a message or a conversation. Undefined closes its field. */
  write(id: string, text: string | undefined): void {
    this.writing = { ...this.writing, [id]: text };
    this.host.requestUpdate();
  }

  get screen(): "chat" | "history" {
    return this.#screen;
  }

  show(screen: "chat" | "history"): void {
    this.#screen = screen;
    this.host.requestUpdate();
    this.host.focus();
  }

  /**
   * Does what a control stands for. That control is often about to go, so the focus moves to the
   * composer. A failure needs no handling here, because the next snapshot shows it.
   */
  act(action: (client: AgentClient) => unknown): void {
    this.#wasUsed = true;
    const result = action(this.binding.use());
    if (result instanceof Promise) result.catch(() => {});
    this.show("chat");
  }

  /** The composer's files go with it. While one of them is refused, the text stays as the draft. */
  send(text: string): void {
    const { attachments } = this.binding.snapshot;
    if (hasRefusedFiles(this.binding.snapshot)) this.draft ||= text;
    else this.act((client) => client.sendMessage(text, { attachments }));
  }

  attach(files: FileList): void {
    this.act((client) => client.attach(files));
  }

  /** Takes up what the tab's last page left. */
  restore(): void {
    this.#withheld = readStored<Kept>("sessionStorage", this.#storageKey);
    if (!this.#withheld) return;
    this.host.open = this.#withheld.open;
    this.hasFocus = this.#withheld.focused ?? false;
    this.writing = this.#withheld.writing ?? {};
  }

  save(): void {
    if (this.key === undefined) return;
    const kept: Kept = {
      open: this.host.open,
      focused: this.hasFocus,
      writing: this.writing,
      draft: this.#draft || this.#withheld?.draft,
      conversationId: this.#withheld?.conversationId ?? this.#shown?.conversationId,
    };
    const text = JSON.stringify(kept);
    if (text !== this.#saved) writeStored("sessionStorage", this.#storageKey, kept);
    this.#saved = text;
  }

  /** Reads the client, brings the draft and the screen in line with it, and returns what to draw. */
  takeSnapshot(): Snapshot {
    const { snapshot, isWaking } = this.binding;
    const asked = this.#shown ? waitingKeys(this.#shown) : [];
    this.#shown = snapshot;
    if (waitingKeys(snapshot).some((key) => !asked.includes(key))) {
      this.#screen = "chat";
      if (!this.host.inline) this.host.open = true;
    }
    this.#releaseDraft(snapshot);
    // The welcome mustn't flash by ahead of a stored conversation.
    const expectsConversation = isWaking && this.#withheld?.conversationId !== undefined;
    return expectsConversation ? { ...snapshot, status: "loading" } : snapshot;
  }

  setFunctions(functions: Chat["functions"]): void {
    this.binding.registry = functions?.registry;
    this.functions = functions;
  }

  /** Another client may belong to another user, who mustn't see the draft or the history. */
  setClient(client: AgentClient | undefined): void {
    const previous = this.binding.current;
    this.binding.client = client;
    if (!previous || previous === this.binding.current) return;
    this.#screen = "chat";
    // Without a conversation, the draft may have been typed just before the app brought its client.
    if (this.#shown?.conversationId) this.#clear();
  }

  get #storageKey(): string {
    return `element:${this.key ?? ""}`;
  }

  #releaseDraft({ conversationId, status }: Snapshot): void {
    const kept = this.#withheld;
    if (!kept) return;
    const isUserKnown = conversationId ? status !== "loading" : !kept.conversationId;
    if (isUserKnown || this.#draft) this.#withheld = undefined;
    const isSameConversation = !kept.conversationId || kept.conversationId === conversationId;
    if (isUserKnown && isSameConversation) this.#draft ||= kept.draft ?? "";
  }

  /** A stream changes the snapshot far more often than the screen can show. */
  #redrawSoon(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      this.host.requestUpdate();
    });
  }

  #clear(): void {
    this.#screen = "chat";
    this.writing = {};
    this.draft = "";
  }

  #onUserChange(): void {
    this.#withheld = undefined;
    this.#clear();
    // The new user may be the one who is writing in it.
    if (!this.hasFocus || !this.#wasUsed) this.host.open = false;
    // At once, since signing out often leaves the page.
    writeStored("sessionStorage", this.#storageKey, undefined);
    this.#saved = "";
  }
}
