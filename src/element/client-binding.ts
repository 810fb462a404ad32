import { pause } from "../base/waiting.js";
import { AgentClient } from "../client/agent-client.js";
import { defineRegistry } from "../client/define-registry.js";
import type { AgentClientOptions } from "../client/options.js";
import { readStored, writeStored } from "../client/page/stored.js";
import { EMPTY_SNAPSHOT, type Snapshot } from "../client/snapshot.js";
import { pageLoaded } from "../client/tab/readiness.js";
import type { Registry } from "../functions/registry.js";
import type { AgentError } from "../protocol/errors.js";
import { FunctionSources } from "./function-sources.js";
import type { SourceOptions } from "./source-options.js";

/** How long to wait for an app that brought its own client last time. */
const PATIENCE_MS = 10_000;

type Server = Pick<AgentClientOptions, "baseUrl" | "storageKey">;

export interface BindingHooks {
  serverUrl(): string;
  /** Tells the page's elements apart. It is empty for the first. */
  key(): string;
  onChange(): void;
  onUserChange(): void;
}

/** Holds an element's client, its own or the app's, and keeps its registry and scenarios on it. */
export class ClientBinding {
  /** True until it is clear whether there is a stored conversation to show. */
  isWaking = true;
  readonly #hooks: BindingHooks;
  #client: AgentClient | undefined;
  /** Set while the client is the element's own: the server that it is on. */
  #own: Server | undefined;
  #registry: Registry | undefined;
  #scenariosUrl: string | undefined;
  #sourceOptions: SourceOptions | undefined;
  readonly #sources = new FunctionSources();
  #connected = false;
  /** Each takes off the client what the element has put on it. */
  #removers: Partial<
    Record<"registry" | "questions" | "scenarios" | "change" | "functions" | "user", () => void>
  > = {};
  #waking = new AbortController();

  constructor(hooks: BindingHooks) {
    this.#hooks = hooks;
  }

  /** The client, if anything has needed one yet. */
  get current(): AgentClient | undefined {
    return this.#client;
  }

  get snapshot(): Snapshot {
    try {
      return this.isWaking && !this.#client ? EMPTY_SNAPSHOT : this.client.getSnapshot();
    } catch (error) {
      // A bad `server-url` shows in the panel, where the developer is looking.
      return { ...EMPTY_SNAPSHOT, error: error as AgentError };
    }
  }

  get client(): AgentClient {
    this.#followServer();
    if (this.#client) return this.#client;
    const server = this.#wantedServer();
    const client = new AgentClient({ ...server, autoResume: false });
    this.#use(client, server);
    return client;
  }

  set client(client: AgentClient | undefined) {
    if (client === this.#client || (!client && this.#own)) return;
    if (client && typeof client.getSnapshot !== "function")
      throw new TypeError("<rtc-agent>: client must be an AgentClient.");
    this.#use(client, undefined);
    this.wake();
  }

  get registry(): Registry {
    this.registry = this.#registry ?? defineRegistry({ name: "" });
    return this.#registry as Registry;
  }

  set registry(registry: Registry | undefined) {
    if (registry === this.#registry) return;
    if (registry && typeof registry.attach !== "function")
      throw new TypeError("<rtc-agent>: registry must come from defineRegistry().");
    this.#registry = registry;
    this.#attachRegistry();
  }

  set scenariosUrl(url: string | undefined) {
    if (url === this.#scenariosUrl) return;
    this.#scenariosUrl = url;
    this.#attachScenarios();
  }

  set sourceOptions(options: SourceOptions) {
    this.#sourceOptions = options;
    if (this.#connected) this.#sources.update(this.#client, options);
  }

  connect(): void {
    this.#connected = true;
    this.#listen();
    if (!this.#removers.registry) this.#attachRegistry();
    if (!this.#removers.scenarios) this.#attachScenarios();
    this.wake();
  }

  /** The element's own client carries on. An app's gives up the element and its functions. */
  disconnect(): void {
    this.#connected = false;
    this.#waking.abort();
    if (!this.#own) this.#detach();
  }

  /** Another element has taken this one's place, and is to continue its conversation. */
  release(): void {
    if (this.#own) this.#client?.switchServer(this.#own);
  }

  /** The client, for something that the user does. */
  use(): AgentClient {
    const { client } = this;
    if (this.#own) {
      client.resume();
      this.isWaking = false;
      writeStored("localStorage", this.#givenKey, undefined);
    }
    return client;
  }

  /**
   * Takes up the tab's stored conversation with the element's own client. The first client to read
   * it keeps it, so this waits for the app, which may bring one, and leaves an empty store alone.
   */
  async wake(): Promise<void> {
    this.#waking.abort();
    try {
      this.#followServer();
    } catch {
      // The snapshot shows what is wrong with the address.
    }
    if (!this.#connected) return;
    this.#waking = new AbortController();
    const { signal } = this.#waking;
    this.isWaking = !this.#client || !!this.#own;
    if (!this.isWaking) return writeStored("localStorage", this.#givenKey, true);
    await this.#resumeStored(signal).catch(console.error);
    if (signal.aborted) return;
    this.isWaking = false;
    this.#hooks.onChange();
  }

  /** Notes that the app brought its own client, as it may on the next page. */
  get #givenKey(): string {
    return `element:${this.#hooks.key()}:given`;
  }

  async #resumeStored(signal: AbortSignal): Promise<void> {
    await pageLoaded(signal);
    await pause(readStored("localStorage", this.#givenKey) ? PATIENCE_MS : 0, signal);
    if (signal.aborted) return;
    const { client } = this;
    await client.resumeWhenReady({ signal, onlyIfStored: true });
    if (!signal.aborted && client.getSnapshot().conversationId) this.use();
  }

  #wantedServer(): Server {
    return { baseUrl: this.#hooks.serverUrl(), storageKey: this.#hooks.key() || undefined };
  }

  /** An app may register functions before it sets `server-url`, so the element's client follows it. */
  #followServer(): void {
    if (!this.#own) return;
    const wanted = this.#wantedServer();
    if (wanted.baseUrl === this.#own.baseUrl && wanted.storageKey === this.#own.storageKey) return;
    this.#client?.switchServer(wanted);
    this.#own = wanted;
  }

  #use(client: AgentClient | undefined, own: Server | undefined): void {
    this.#detach();
    if (this.#own) this.#client?.destroy();
    this.#client = client;
    this.#own = own;
    this.#attachRegistry();
    this.#attachScenarios();
    this.#listen();
    this.#hooks.onChange();
  }

  #detach(): void {
    for (const remove of Object.values(this.#removers)) remove?.();
    this.#removers = {};
    this.#sources.update(undefined);
  }

  #listen(): void {
    const { onChange, onUserChange } = this.#hooks;
    this.#sources.update(this.#client, this.#sourceOptions);
    this.#removers.questions ??= this.#client?.showQuestions();
    this.#removers.change ??= this.#client?.subscribe(onChange);
    this.#removers.functions ??= this.#client?.on("functions:change", onChange);
    this.#removers.user ??= this.#client?.on("user:change", onUserChange);
  }

  #attachRegistry(): void {
    this.#removers.registry?.();
    this.#removers.registry = this.#registry && this.#client?.addRegistry(this.#registry);
  }

  #attachScenarios(): void {
    this.#removers.scenarios?.();
    const url = this.#scenariosUrl;
    this.#removers.scenarios = url ? this.#client?.addScenarios(url) : undefined;
  }
}
