import { html, noChange, nothing } from "lit/html.js";
import type { AgentClient } from "../client/agent-client.js";
import { defineRegistry } from "../client/define-registry.js";
import { readStored, writeStored } from "../client/page/stored.js";
import type { Snapshot } from "../client/snapshot.js";
import type { Registry, RegistryConfig } from "../functions/registry.js";
import { BaseElement } from "./base-element.js";
import { ChatPanel } from "./chat-panel.js";
import { claimKey } from "./claim-key.js";
import { ClientBinding } from "./client-binding.js";
import { icon } from "./icons.js";
import { Languages, type Strings } from "./strings.js";
import { styles } from "./styles.js";

/** The properties that mirror an attribute. */
const TEXTS = {
  serverUrl: "server-url",
  scenariosUrl: "scenarios-url",
  appLabel: "app-label",
  theme: "theme",
  welcome: "welcome",
};
const FLAGS = ["inline", "open"];

/** What the tab keeps for its next page. */
interface Kept {
  open: boolean;
  draft?: string;
  /** The server has to show this conversation to the user before the draft comes back. */
  conversationId?: string;
}

/** `<rtc-agent>`: a chat with the page's agent. docs/element.md lists its parts and slots. */
export class AgentElement extends BaseElement {
  static readonly defaultServerUrl: string = "/";
  static readonly observedAttributes = [...Object.values(TEXTS), ...FLAGS, "lang", "suggestions"];

  declare serverUrl: string | undefined;
  declare scenariosUrl: string | undefined;
  declare appLabel: string | undefined;
  declare theme: "light" | "dark" | "auto" | undefined;
  declare welcome: string | undefined;
  declare inline: boolean;
  declare open: boolean;

  readonly #binding = new ClientBinding({
    serverUrl: () => this.serverUrl || (this.constructor as typeof AgentElement).defaultServerUrl,
    key: () => this.#key ?? "",
    onChange: () => this.#updateSoon(),
    onUserChange: () => this.#forgetUser(),
  });
  readonly #panel = new ChatPanel(this, this.#binding);
  readonly #languageWatcher = new MutationObserver(() => this.requestUpdate());
  readonly #languages = new Languages(() => this.requestUpdate());
  #config: RegistryConfig | undefined;
  #suggestions: readonly string[] | undefined;
  #strings: Partial<Strings> | undefined;
  #key: string | undefined;
  #snapshot: Snapshot | undefined;
  #withheld: Kept | undefined;
  #kept = "";
  #frame: number | undefined;

  constructor() {
    super();
    this.addStyles(styles);
    // What the page set before the tag was defined hides the accessors.
    for (const [name, value] of Object.entries(this)) {
      if (!(name in AgentElement.prototype)) continue;
      Reflect.deleteProperty(this, name);
      try {
        Reflect.set(this, name, value);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** Makes the element's registry. A bad config throws, and leaves the last one in place. */
  get agentConfig(): RegistryConfig | undefined {
    return this.#config;
  }

  set agentConfig(config: RegistryConfig | undefined) {
    if (!config && !this.#config) return;
    this.#binding.registry = config ? defineRegistry(config) : undefined;
    this.#config = config ?? undefined;
  }

  get registry(): Registry {
    // `execute` asks for approvals and fires events only through a client.
    void this.client;
    return this.#binding.registry;
  }

  set registry(registry: Registry | undefined) {
    if (registry ? registry === this.#binding.registry : this.#config) return;
    this.#binding.registry = registry ?? undefined;
    this.#config = undefined;
  }

  /** The element's own client, unless the app has set one. The element never destroys an app's. */
  get client(): AgentClient {
    return this.#binding.client;
  }

  set client(client: AgentClient | undefined) {
    const shown = this.#snapshot?.conversationId && this.#binding.current;
    this.#binding.client = client ?? undefined;
    if (shown && shown !== this.#binding.current) this.#panel.forgetUser();
  }

  /** As an attribute, one on each line or with a bar between them. */
  get suggestions(): readonly string[] {
    const listed = this.getAttribute("suggestions")?.split(/[|\n]/) ?? [];
    return this.#suggestions ?? listed.map((text) => text.trim()).filter(Boolean);
  }

  set suggestions(suggestions: readonly string[] | string | undefined) {
    // React and Vue give an attribute's text to the property of the same name.
    if (typeof suggestions === "string") this.setAttribute("suggestions", suggestions);
    this.#suggestions = Array.isArray(suggestions) ? suggestions : undefined;
    this.requestUpdate();
  }

  get strings(): Partial<Strings> | undefined {
    return this.#strings;
  }

  set strings(strings: Partial<Strings> | undefined) {
    this.#strings = strings;
    this.requestUpdate();
  }

  /** Opens or closes the panel as the user would, so the focus follows. */
  toggle(open = !this.open): void {
    this.open = open;
    this.focus();
  }

  override focus(): void {
    if (this.inline || this.open) this.#panel.focus();
    else this.updateComplete.then(() => this.renderRoot.querySelector("button")?.focus());
  }

  connectedCallback(): void {
    if (this.#key === undefined) {
      this.#key = claimKey(this, () => {
        this.#key = undefined;
        this.#binding.release();
      });
      this.#withheld = readStored<Kept>("sessionStorage", this.#keptKey);
      if (this.#withheld) this.open = this.#withheld.open;
    }
    this.#languageWatcher.observe(document.documentElement, { attributeFilter: ["lang"] });
    this.#binding.scenariosUrl = this.scenariosUrl;
    this.#binding.connect();
    this.#panel.reconnected();
    this.requestUpdate();
  }

  disconnectedCallback(): void {
    this.#languageWatcher.disconnect();
    // A move disconnects the element too, but only for a moment.
    queueMicrotask(() => this.isConnected || this.#binding.disconnect());
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    this.requestUpdate();
    if (name === "scenarios-url") this.#binding.scenariosUrl = this.scenariosUrl;
    if (name === "server-url") this.#binding.wake();
    if (name === "open")
      this.updateComplete.then(() => this.dispatchEvent(new Event("openchange")));
  }

  protected render(): unknown {
    const snapshot = this.#takeSnapshot();
    const language = this.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang;
    const t = this.#languages.translator(language, this.strings);
    if (!t) return noChange;
    const title = this.appLabel || t("title");
    const launcher = html`<button part="launcher" aria-label=${t("open", { title })}
      aria-haspopup="dialog" ?hidden=${this.open} data-status=${snapshot.status}
      @click=${() => this.toggle(true)}><slot name="launcher">${icon("spark")}</slot></button>`;
    return html`${this.inline ? nothing : launcher}${this.#panel.render({ snapshot, t, title, language })}`;
  }

  protected updated(): void {
    this.#panel.updated();
    const kept: Kept = {
      open: this.open,
      draft: this.#panel.draft || this.#withheld?.draft,
      conversationId: this.#withheld?.conversationId ?? this.#snapshot?.conversationId,
    };
    const text = JSON.stringify(kept);
    if (text !== this.#kept) writeStored("sessionStorage", this.#keptKey, kept);
    this.#kept = text;
  }

  get #keptKey(): string {
    return `element:${this.#key ?? ""}`;
  }

  #takeSnapshot(): Snapshot {
    const asked = this.#snapshot?.approvals;
    const { snapshot, isWaking } = this.#binding;
    const { approvals, conversationId, status } = snapshot;
    this.#snapshot = snapshot;
    if (approvals.some((approval) => !asked?.includes(approval))) {
      if (!this.inline) this.open = true;
      this.#panel.showChat();
    }

    const kept = this.#withheld;
    if (!kept) return snapshot;
    const isDecided = conversationId ? status !== "loading" : !kept.conversationId;
    if (isDecided || this.#panel.draft) this.#withheld = undefined;
    if (isDecided && (kept.conversationId ?? conversationId) === conversationId)
      this.#panel.draft ||= kept.draft ?? "";
    // The welcome mustn't flash by ahead of the conversation.
    return isWaking && kept.conversationId ? { ...snapshot, status: "loading" } : snapshot;
  }

  /** A stream changes the snapshot far more often than the screen can show. */
  #updateSoon(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      this.requestUpdate();
    });
  }

  #forgetUser(): void {
    this.#withheld = undefined;
    this.#panel.forgetUser();
    // The new user may be the one who is writing in it.
    if (!this.matches(":focus-within")) this.open = false;
    // At once, since signing out often leaves the page.
    writeStored("sessionStorage", this.#keptKey, undefined);
  }
}

for (const [property, attribute] of Object.entries(TEXTS)) {
  Object.defineProperty(AgentElement.prototype, property, {
    get(this: Element): string | undefined {
      return this.getAttribute(attribute) ?? undefined;
    },
    set(this: Element, value: string | undefined): void {
      if (value) this.setAttribute(attribute, value);
      else this.removeAttribute(attribute);
    },
  });
}

for (const flag of FLAGS) {
  Object.defineProperty(AgentElement.prototype, flag, {
    get(this: Element): boolean {
      return this.hasAttribute(flag);
    },
    set(this: Element, value: unknown): void {
      this.toggleAttribute(flag, value === "" || Boolean(value));
    },
  });
}
