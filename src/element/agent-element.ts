import {
  type CSSResultGroup,
  LitElement,
  type PropertyDeclarations,
  type PropertyValues,
} from "lit";
import type { AgentClient } from "../client/agent-client.js";
import { defineRegistry } from "../client/define-registry.js";
import type { Registry, RegistryConfig } from "../functions/registry.js";
import { Chat } from "./chat.js";
import type { View } from "./chat-part.js";
import { frame } from "./frame.js";
import { frameStyles } from "./frame-styles.js";
import { isOn } from "./is-on.js";
import { Translator } from "./languages/translator.js";
import { LazyParts } from "./lazy-parts.js";
import { ChatHandover } from "./page/chat-handover.js";
import { keepKeysInside } from "./page/keys.js";
import { Layer } from "./page/layer.js";
import { LazyInteraction } from "./page/lazy-interaction.js";
import { MorphGuard } from "./page/morph-guard.js";
import type { Strings } from "./strings.js";
import { baseStyles } from "./styles.js";

/** An empty text leaves no attribute behind. */
const text = {
  reflect: true,
  converter: {
    toAttribute: (value: unknown) => value || null,
    fromAttribute: (value: string | null) => value ?? undefined,
  },
};
const flag = { reflect: true, type: Boolean, noAccessor: true };

/** `<rtc-agent>`: a chat with the page's agent. docs/element.md lists its parts and slots. */
export class AgentElement extends LitElement {
  static readonly defaultServerUrl: string = "/";
  static override styles: CSSResultGroup = [baseStyles, frameStyles];
  static override properties: PropertyDeclarations = {
    serverUrl: { ...text, attribute: "server-url" },
    scenariosUrl: { ...text, attribute: "scenarios-url" },
    appLabel: { ...text, attribute: "app-label" },
    theme: text,
    welcome: text,
    inline: flag,
    open: flag,
    noAttachments: { type: Boolean, attribute: "no-attachments" },
    forms: { type: Boolean },
    pageControl: { type: Boolean, attribute: "page-control" },
    openapi: {},
    suggestions: { noAccessor: true },
    strings: { attribute: false },
    ownLanguage: { attribute: "lang" },
    ownDirection: { attribute: "dir" },
  };

  declare serverUrl: string | undefined;
  declare scenariosUrl: string | undefined;
  declare appLabel: string | undefined;
  declare theme: "light" | "dark" | "auto" | undefined;
  declare welcome: string | undefined;
  declare noAttachments: boolean | undefined;
  declare forms: boolean | undefined;
  declare pageControl: boolean | undefined;
  declare openapi: string | undefined;
  declare strings: Partial<Strings> | undefined;

  readonly #handover = new ChatHandover(new Chat(this));
  readonly #translator = new Translator(this);
  readonly #parts = new LazyParts(this);
  readonly #layer = new Layer(this);
  readonly #interaction = new LazyInteraction(this, () => this.#chat);
  readonly #flags = { inline: false, open: false };
  #suggestions: readonly string[] = [];
  #view: View | undefined;
  #announcedOpen = false;

  constructor() {
    super();
    new MorphGuard(this, () => this.#chat.mirrored);
    // What the page set before the tag was defined hides the accessors. Lit mends that for the
    // properties above. These three can throw, which mustn't keep the element from being drawn.
    for (const [name, value] of Object.entries(this)) {
      if (!["agentConfig", "registry", "client"].includes(name)) continue;
      Reflect.deleteProperty(this, name);
      try {
        Reflect.set(this, name, value);
      } catch (error) {
        reportError(error);
      }
    }
  }

  get #chat(): Chat {
    return this.#handover.chat;
  }

  get ownServerUrl(): string {
    return this.serverUrl || (this.constructor as typeof AgentElement).defaultServerUrl;
  }

  /** Makes the element's registry. A bad config throws, and leaves the last one in place. */
  get agentConfig(): RegistryConfig | undefined {
    return this.#chat.functions?.config;
  }

  set agentConfig(config: RegistryConfig | undefined) {
    if (config) this.#chat.setFunctions({ registry: defineRegistry(config), config });
    else if (this.agentConfig) this.#chat.setFunctions(undefined);
  }

  get registry(): Registry {
    // `execute` asks for approvals and fires events only through a client, so one must exist.
    void this.client;
    return this.#chat.binding.registry;
  }

  set registry(registry: Registry | undefined) {
    // A framework sets each unused property to undefined, which mustn't undo `agentConfig`.
    if (!registry && this.agentConfig) return;
    if (registry && registry === this.#chat.functions?.registry) return;
    this.#chat.setFunctions(registry ? { registry } : undefined);
  }

  /** The element's own client, unless the app has set one. The element never destroys an app's. */
  get client(): AgentClient {
    return this.#chat.binding.client;
  }

  set client(client: AgentClient | undefined) {
    this.#chat.setClient(client ?? undefined);
  }

  get suggestions(): readonly string[] {
    return this.#suggestions;
  }

  /** A text, as the attribute gives it, has one on each line or a bar between them. */
  set suggestions(suggestions: readonly string[] | string | undefined) {
    const listed = suggestions ?? this.getAttribute("suggestions") ?? [];
    const all = typeof listed === "string" ? listed.split(/[|\n]/) : listed;
    this.#suggestions = all.map((suggestion) => suggestion.trim()).filter(Boolean);
    this.requestUpdate();
  }

  get inline(): boolean {
    return this.#flags.inline;
  }

  set inline(inline: boolean) {
    this.#setFlag("inline", inline);
  }

  get open(): boolean {
    return this.#flags.open;
  }

  set open(open: boolean) {
    this.#setFlag("open", open);
  }

  /** Opens or closes the panel as the user would, so the focus follows. */
  toggle(open = !this.open): void {
    this.open = open;
    this.focus();
  }

  override focus(): void {
    void this.#interaction.moveFocusIn();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // Lit applies the properties that were set before the tag was defined in its first update.
    // Any later, they would overwrite what the page's script sets next.
    if (!this.hasUpdated) this.performUpdate();
    this.requestUpdate();
  }

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot() as ShadowRoot;
    keepKeysInside(root);
    return root;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const chat = this.#chat;
    if (!this.#handover.isSettled) return;
    chat.binding.scenariosUrl = this.scenariosUrl || undefined;
    chat.binding.sourceOptions = this;
    if (changed.has("serverUrl")) chat.binding.wake();

    const snapshot = chat.takeSnapshot();
    const t = this.#translator.translate(this.strings);
    if (!t) return;
    const title = this.appLabel || t("title");
    const { language, direction } = this.#translator;
    this.#view = { chat, snapshot, t, title, language, direction };
  }

  protected override render(): unknown {
    if (!this.#view) return undefined;
    const { welcome, suggestions } = this;
    return frame(this.#view, { parts: this.#parts, layer: this.#layer, welcome, suggestions });
  }

  protected override updated(): void {
    if (!this.#handover.isSettled) return;
    this.#chat.save();
    if (this.open === this.#announcedOpen) return;
    this.#announcedOpen = this.open;
    this.dispatchEvent(new Event("openchange"));
  }

  #setFlag(name: "inline" | "open", value: unknown): void {
    const old = this.#flags[name];
    this.#flags[name] = isOn(value);
    this.requestUpdate(name, old);
  }
}
