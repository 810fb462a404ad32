import type { Json } from "../base/json.js";
import { randomId } from "../base/random-id.js";
import type {
  FunctionDefinition,
  Handler,
  Untyped,
  UntypedParams,
} from "../functions/agent-function.js";
import type { AnyFunction } from "../functions/compile-function.js";
import type { Registry } from "../functions/registry.js";
import type { CallResult } from "../functions/run-call.js";
import { toJson } from "../functions/to-json.js";
import type { Catalog, FunctionDeclaration } from "../protocol/catalog.js";
import { type AgentError, invalidRequest } from "../protocol/errors.js";
import type { Outcome } from "../protocol/outcome.js";
import { type Conversation, hasEnded } from "../protocol/wire.js";
import { Approvals } from "./approvals.js";
import { defineRegistry } from "./define-registry.js";
import { type ClientEvents, Emitter } from "./events.js";
import { runtimeLoader } from "./load-runtime.js";
import type { AgentClientOptions } from "./options.js";
import { navigationFunction, type Route } from "./page/navigation-function.js";
import { type ContextSource, PageDeclarations } from "./page/page-declarations.js";
import { inBrowser, PageLifecycle } from "./page/page-lifecycle.js";
import {
  type PageControl,
  type PageStateOptions,
  pageStateContext,
  pageStateFunction,
} from "./page/page-state-function.js";
import type { Services } from "./services.js";
import { Session } from "./session.js";
import type { Message, Snapshot } from "./snapshot.js";
import { SnapshotStore } from "./snapshot-store.js";
import { TabMemory } from "./tab-memory.js";
import { Transport } from "./transport.js";
import { TurnState } from "./turn-state.js";

/** A page's connection to its agent. Every `register…`, `add…` and `on` returns its own undo. */
export class AgentClient {
  readonly #services: Services;
  readonly #session: Session;
  readonly #flat = defineRegistry({ name: "" });
  readonly #store = new SnapshotStore(() => this.#takeSnapshot());

  constructor(options: AgentClientOptions) {
    const baseUrl = resolveBaseUrl(options?.baseUrl);
    const events = new Emitter<ClientEvents>();
    const memory = new TabMemory(options, baseUrl);
    const changed = (): void => this.#store.invalidate();
    const warn = (code: string, message: string): void => {
      if (!events.emit("warning", { code, message })) console.warn(`Pagehand: ${message}`);
    };
    const offer = new PageDeclarations({
      scripts: options.scripts,
      run: (name, args, registry) => this.#invoke(name, args, undefined, registry),
      onChange: () => events.emit("functions:change", undefined),
      warn,
    });
    const transport = new Transport(baseUrl, options, memory, {
      onUserChanged: (error) => this.#session.forget(error),
      onConnectivity: changed,
    });
    const approvals = new Approvals(changed);
    const lifecycle = new PageLifecycle();
    this.#services = {
      options,
      events,
      memory,
      offer,
      transport,
      approvals,
      lifecycle,
      loadRuntime: runtimeLoader(transport),
      warn,
      changed,
    };
    this.#session = new Session(this.#services);

    offer.addRegistry(this.#flat);
    if (options.registry) offer.addRegistry(options.registry);
    if (inBrowser() && options.autoResume !== false) this.#session.resumeWhenReady();
  }

  /** Throws for a bad name or schema. The same name again replaces. */
  registerFunction<Params = UntypedParams, Result = Untyped>(
    name: string,
    handler: Handler<Params, Result>,
    definition: FunctionDefinition<Params, Result>,
  ): () => void {
    return this.#flat.register({ ...definition, name, handler });
  }

  unregisterFunction(name: string): boolean {
    return this.#services.offer.registries.some((registry) => registry.unregister(name));
  }

  /** The functions of all registries, as the model gets them. */
  getRegisteredFunctions(): FunctionDeclaration[] {
    return [...this.getCatalog().functions];
  }

  /** All that the page offers. It is the same object until `functions:change` fires. */
  getCatalog(): Catalog {
    return this.#services.offer.catalog;
  }

  /** A function's `render`, for a UI. */
  getRenderer(name: string): AnyFunction["render"] {
    return this.#services.offer.find(name)?.definition.render;
  }

  /** Runs a function as the agent would, with its validation, approval, hooks and events. */
  async callFunction(
    name: string,
    args: unknown = {},
    options: { signal?: AbortSignal } = {},
  ): Promise<Outcome> {
    return (await this.#invoke(name, toJson(args) ?? {}, options.signal)).outcome;
  }

  addRegistry(registry: Registry): () => void {
    return this.#services.offer.addRegistry(registry);
  }

  /** Offers the Markdown workflows that the folder's `manifest.json` lists. */
  addScenarios(folderUrl: string): () => void {
    const { offer, warn } = this.#services;
    return offer.addScenarios(
      import("./page/load-scenarios.js").then(({ loadScenarios }) =>
        loadScenarios(folderUrl, (message) => warn("scenarios_failed", message)),
      ),
    );
  }

  registerNavigationFunction(
    navigate: (path: string) => unknown,
    routes: readonly Route[],
  ): () => void {
    return this.#flat.register(navigationFunction(navigate, routes));
  }

  registerPageStateFunction(
    controls: readonly PageControl[],
    options: PageStateOptions = {},
  ): () => void {
    const fn = pageStateFunction(controls, options);
    if (!fn) this.#flat.unregister("setPageState");
    const unregister = fn && this.#flat.register(fn);
    const removeContext = this.setContext("page-state", pageStateContext(controls));
    return () => {
      unregister?.();
      removeContext();
    };
  }

  setContext(key: string, source: ContextSource): () => void {
    return this.#services.offer.setContext(key, source);
  }

  removeContext(key: string): boolean {
    return this.#services.offer.removeContext(key);
  }

  /** Resolves with the answer when the turn ends or is stopped, and rejects if it fails. */
  async sendMessage(text: string, options: { conversationId?: string } = {}): Promise<Message> {
    if (typeof text !== "string" || !text.trim())
      throw invalidRequest("empty_message", "The message is empty.");
    return this.#start().send(text, options.conversationId);
  }

  /** Sends the last message again if its turn failed. */
  async retry(): Promise<Message> {
    const { view } = this.#start();
    const turn = view.turns.at(-1);
    if (turn?.status !== "ERROR")
      throw invalidRequest("nothing_to_retry", "The last turn didn't fail.");
    // The server may have a message whose answer never came. Under the same id it isn't doubled.
    const mayHaveArrived = !turn.wire && turn.conversationId === view.id;
    return this.#session.send(turn.text, undefined, mayHaveArrived ? turn.id : undefined);
  }

  /** Takes effect on the page at once, and resolves when the server knows. */
  stop(): Promise<void> {
    return this.#session.stop();
  }

  /** Continues the tab's unfinished turn. Needed only with `autoResume: false`. */
  resume(): void {
    this.#session.resume();
  }

  /** `forScript` also covers the rest of the function's calls in that script. False if none waits. */
  approveFunction(invocationId: string, options: { forScript?: boolean } = {}): boolean {
    return this.#services.approvals.answer(invocationId, { ...options, approved: true });
  }

  rejectFunction(
    invocationId: string,
    reason?: string,
    options: { forScript?: boolean } = {},
  ): boolean {
    return this.#services.approvals.answer(invocationId, { ...options, approved: false, reason });
  }

  /** The next message starts a conversation. A turn in progress finishes in its own. */
  newConversation(): void {
    this.#start().view.select(undefined);
  }

  /** Rejects, and changes nothing, if the conversation can't be loaded. */
  async openConversation(id: string): Promise<void> {
    const { view } = this.#start();
    const turns = await this.#services.transport.turns(id);
    view.select(id);
    view.merge(turns);
    view.refresh(true);
  }

  /** The most recently used first, a page at a time. */
  async getConversations({ limit = 100, offset = 0 } = {}): Promise<Conversation[]> {
    const list = (): Promise<{ conversations: Conversation[] }> =>
      this.#services.transport.json(`/conversations?limit=${limit}&offset=${offset}`);
    const retry = (error: AgentError): ReturnType<typeof list> =>
      error.code === "user_changed" ? list() : Promise.reject(error);
    return (await list().catch(retry)).conversations;
  }

  async getMessages(conversationId: string): Promise<Message[]> {
    return (await this.#services.transport.turns(conversationId)).flatMap((turn) => {
      const state = new TurnState(turn.id, conversationId, turn.text, () => {});
      state.apply({ type: "turn", turn });
      return state.messages;
    });
  }

  deleteConversation(id: string): Promise<void> {
    return this.#start().delete(id);
  }

  /** For signing out: forgets the user, their conversation and all that the page stored of them. */
  reset(): void {
    this.#start().reset();
  }

  on<Name extends keyof ClientEvents>(
    event: Name,
    listener: (payload: ClientEvents[Name]) => void,
  ): () => void {
    return this.#services.events.on(event, listener);
  }

  off<Name extends keyof ClientEvents>(
    event: Name,
    listener: (payload: ClientEvents[Name]) => void,
  ): void {
    this.#services.events.off(event, listener);
  }

  readonly subscribe = (listener: () => void): (() => void) => this.#store.subscribe(listener);

  readonly getSnapshot = (): Snapshot => this.#store.snapshot;

  /** Ends this client's work without stopping the turn, which the tab's next client resumes. */
  destroy(): void {
    this.#session.destroy();
    this.#services.offer.detachAll();
    this.#services.events.clear();
  }

  #start(): Session {
    if (this.#session.signal.aborted)
      throw invalidRequest("destroyed", "This client was destroyed.");
    if (this.#services.options.autoResume === false) this.#session.resume();
    this.#session.start();
    return this.#session;
  }

  async #invoke(
    functionName: string,
    args: Json,
    signal?: AbortSignal,
    registry?: Registry,
  ): Promise<CallResult> {
    const { view, signal: alive } = this.#session;
    const invocation = {
      invocationId: randomId(),
      functionName,
      arguments: args,
      conversationId: view.id,
    };
    const { invokeAlone } = await this.#services.loadRuntime();
    return invokeAlone(
      this.#services,
      invocation,
      signal ? AbortSignal.any([alive, signal]) : alive,
      registry,
    );
  }

  #takeSnapshot(): Snapshot {
    const { view, queue } = this.#session;
    const { approvals, transport } = this.#services;
    const turns = [
      ...view.turns,
      ...queue.jobs.filter(({ entry }) => !entry.stop).map(({ turn }) => turn),
    ];
    const working = turns.some(({ status }) => !hasEnded(status));
    const resting = view.loading ? "loading" : "idle";
    return {
      conversationId: view.id,
      messages: view.turns.flatMap((turn) => turn.messages),
      status: approvals.list[0] ? "awaiting-approval" : working ? "working" : resting,
      offline: transport.offline,
      approvals: approvals.list,
      error: view.error,
    };
  }
}

function resolveBaseUrl(baseUrl: unknown): string {
  try {
    if (typeof baseUrl !== "string") throw new TypeError();
    // A relative address can't be used during server rendering, but mustn't break it.
    if (!inBrowser() && /^(\/|$)/.test(baseUrl)) return baseUrl.replace(/\/+$/, "");
    const url = new URL(baseUrl || "/", globalThis.document?.baseURI);
    if (url.protocol.startsWith("http")) return (url.origin + url.pathname).replace(/\/+$/, "");
  } catch {
    // Reported below.
  }
  throw invalidRequest("invalid_base_url", `baseUrl must be an http(s) address, not "${baseUrl}".`);
}
