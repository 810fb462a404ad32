import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import type { AgentClient } from "../client/agent-client.js";
import { defineRegistry } from "../client/define-registry.js";
import type { Snapshot } from "../client/snapshot.js";
import type { Registry, RegistryConfig } from "../functions/registry.js";
import type { AgentError } from "../protocol/errors.js";
import { ChatPanel } from "./chat-panel.js";
import { ClientBinding } from "./client-binding.js";
import { icon } from "./icons.js";
import { readStored, writeStored } from "./stored.js";
import { type Strings, translator } from "./strings.js";
import { styles } from "./styles.js";

const BLANK: Snapshot = {
  conversationId: undefined,
  messages: [],
  status: "idle",
  offline: false,
  approvals: [],
  error: undefined,
};

/** What the tab keeps for its next page. */
interface Kept {
  open?: boolean;
  draft?: string;
  /** The conversation on show, which the server has to confirm before the draft comes back. */
  conversationId?: string;
}

/** `<rtc-agent>`: a chat with the page's agent. docs/element.md lists its parts and slots. */
export class AgentElement extends LitElement {
  static readonly defaultServerUrl: string = "/";
  static override styles = styles;
  static override properties = {
    serverUrl: { attribute: "server-url" },
    scenariosUrl: { attribute: "scenarios-url" },
    appLabel: { attribute: "app-label" },
    theme: { reflect: true },
    inline: { type: Boolean, reflect: true },
    open: { type: Boolean, reflect: true },
    welcome: {},
    suggestions: { type: Array },
    strings: { type: Object },
  };

  declare serverUrl: string | undefined;
  declare scenariosUrl: string | undefined;
  declare appLabel: string | undefined;
  declare theme: "light" | "dark" | "auto" | undefined;
  declare inline: boolean | undefined;
  declare open: boolean | undefined;
  declare welcome: string | undefined;
  declare suggestions: readonly string[] | undefined;
  declare strings: Partial<Strings> | undefined;

  readonly #binding = new ClientBinding({
    serverUrl: () => this.serverUrl || (this.constructor as typeof AgentElement).defaultServerUrl,
    key: () => this.#key,
    onChange: () => this.#updateSoon(),
    onUserChange: () => this.#forgetUser(),
  });
  readonly #panel = new ChatPanel(this, this.#binding);
  readonly #languageWatcher = new MutationObserver(() => this.requestUpdate());
  #config: RegistryConfig | undefined;
  #place: string | undefined;
  #snapshot = BLANK;
  #withheld: Kept | undefined;
  #kept = "";
  #frame: number | undefined;

  constructor() {
    super();
    // What the page set before the tag was defined hides these accessors.
    for (const [name, value] of Object.entries(this)) {
      if (!/^(agentConfig|registry|client)$/.test(name)) continue;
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
    if (config === this.#config) return;
    this.#binding.registry = config ? defineRegistry(config) : undefined;
    this.#config = config ?? undefined;
  }

  get registry(): Registry {
    return this.#binding.registry;
  }

  set registry(registry: Registry | undefined) {
    if (registry === this.#binding.registry) return;
    this.#binding.registry = registry ?? undefined;
    this.#config = undefined;
  }

  /** The element's own client, unless the app has set one. The element never destroys an app's. */
  get client(): AgentClient {
    return this.#binding.client;
  }

  set client(client: AgentClient | undefined) {
    const previous = this.#snapshot.conversationId && this.#binding.current;
    this.#binding.client = client ?? undefined;
    if (previous && previous !== this.#binding.current) this.#panel.forgetUser();
  }

  /** Opens or closes the panel as the user would, so the focus follows. */
  toggle(open = !this.open): void {
    this.open = open;
    if (open) this.#panel.focus();
    else this.updateComplete.then(() => this.#launcher?.focus());
  }

  override focus(): void {
    if (this.inline || this.open) this.#panel.focus();
    else this.#launcher?.focus();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.#place === undefined) {
      const index = [...document.querySelectorAll<Element>(this.localName)].indexOf(this);
      this.#place = index > 0 ? `element-${index}` : "";
      this.#withheld = readStored<Kept>("sessionStorage", this.#key);
    }
    for (const target of [this, document.documentElement])
      this.#languageWatcher.observe(target, { attributeFilter: ["lang"] });
    this.#binding.connect();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#languageWatcher.disconnect();
    // A move disconnects the element too, but only for a moment.
    queueMicrotask(() => this.isConnected || this.#binding.disconnect());
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(name, old, value);
    if (name === "scenarios-url") this.#binding.scenariosUrl = value ?? undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    this.#binding.scenariosUrl = this.scenariosUrl ?? undefined;
    if (!this.hasUpdated) this.open = this.#withheld?.open ?? this.open;
    else if (changed.has("serverUrl")) this.#binding.wake();

    const asked = this.#snapshot.approvals;
    this.#snapshot = this.#readSnapshot();
    const { approvals, conversationId, status } = this.#snapshot;
    if (approvals.some((approval) => !asked.includes(approval))) {
      if (!this.inline) this.open = true;
      this.#panel.showChat();
    }
    const kept = this.#withheld;
    if (kept && (!kept.conversationId || (conversationId && status !== "loading"))) {
      this.#panel.draft ||= kept.draft ?? "";
      this.#withheld = undefined;
    }
  }

  protected override render(): TemplateResult {
    const language = this.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang;
    const t = translator(language, this.strings);
    const title = this.appLabel || t("title");
    const snapshot = this.#snapshot;
    const launcher = html`<button part="launcher" aria-label=${t("open", { title })}
      aria-haspopup="dialog" aria-controls="panel" ?hidden=${this.open}
      data-status=${snapshot.status} @click=${() => this.toggle(true)}>
      <slot name="launcher">${icon("spark")}</slot>
    </button>`;
    return html`${this.inline ? nothing : launcher}${this.#panel.render({ snapshot, t, title, language })}`;
  }

  protected override updated(changed: PropertyValues): void {
    this.#panel.updated();
    const kept: Kept = {
      open: this.open,
      draft: this.#panel.draft || this.#withheld?.draft,
      conversationId: this.#withheld?.conversationId ?? this.#snapshot.conversationId,
    };
    const text = JSON.stringify(kept);
    if (text !== this.#kept) writeStored("sessionStorage", this.#key, kept);
    this.#kept = text;
    if (changed.has("open") && !changed.get("open") !== !this.open)
      this.dispatchEvent(new Event("openchange"));
  }

  get #key(): string {
    return this.#place ?? "";
  }

  get #launcher(): HTMLElement | null {
    return this.renderRoot.querySelector("[part=launcher]");
  }

  /** A bad `server-url` shows in the panel, where the developer is looking. */
  #readSnapshot(): Snapshot {
    try {
      return this.#binding.current?.getSnapshot() ?? BLANK;
    } catch (error) {
      return { ...BLANK, error: error as AgentError };
    }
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
  }
}
