import type { Json } from "../base/json.js";
import { randomId } from "../base/random-id.js";
import type {
  FunctionDefinition,
  Handler,
  Untyped,
  UntypedParams,
} from "../functions/agent-function.js";
import type { Registry } from "../functions/registry.js";
import type { CallResult } from "../functions/run-call.js";
import { toJson } from "../functions/to-json.js";
import type { Catalog, FunctionDeclaration } from "../protocol/catalog.js";
import { invalidRequest } from "../protocol/errors.js";
import type { FilePart } from "../protocol/files.js";
import { NAVIGATION_FUNCTION } from "../protocol/limits.js";
import type { Feedback } from "../protocol/message-actions.js";
import type { Outcome } from "../protocol/outcome.js";
import type { UndoOptions, UndoOutcome } from "../protocol/undo.js";
import type { Conversation } from "../protocol/wire.js";
import { defineRegistry } from "./define-registry.js";
import { type ClientEvents, Emitter } from "./events.js";
import { tendFiles } from "./files/tend-files.js";
import { resolveBaseUrl } from "./http/base-url.js";
import type { AgentClientOptions } from "./options.js";
import { type NavigationFunction, navigationFunction } from "./page/navigation-function.js";
import { type ContextSource, PageDeclarations, type Renderer } from "./page/page-declarations.js";
import {
  type PageControl,
  type PageStateOptions,
  pageStateContext,
  pageStateFunction,
} from "./page/page-state-function.js";
import type { Navigate, Route } from "./page/route.js";
import type { Part } from "./part.js";
import { PARTS } from "./parts.js";
import type { App } from "./services.js";
import { resumeAfterLoad, resumeWhenReady } from "./session/resume-when-ready.js";
import { Session } from "./session/session.js";
import { takeSnapshot } from "./session/take-snapshot.js";
import type { Message, Snapshot } from "./snapshot.js";
import { SnapshotStore } from "./snapshot-store.js";
import { inBrowser } from "./tab/page-lifecycle.js";

/**
 * A page's connection to its agent. Every `register…`, `add…` and `on` returns a function that
 * removes it. The work behind these methods is in `page/`, `session/` and `files/`.
 */
export class AgentClient {
  readonly #app: App;
  readonly #flat = defineRegistry({ name: "" });
  readonly #store = new SnapshotStore((last) => takeSnapshot(this.#session, last));
  #session: Session;

  constructor(options: AgentClientOptions) {
    const baseUrl = resolveBaseUrl(options?.baseUrl);
    const events = new Emitter<ClientEvents>();
    const warn = (code: string, message: string): void => {
      if (!events.emit("warning", { code, message })) console.warn(`Pagehand: ${message}`);
    };
    const declarations = new PageDeclarations({
      scripts: options.scripts,
      askUser: options.askUser,
      run: (name, args, registry) => this.#invoke(name, args, undefined, registry),
      onChange: () => events.emit("functions:change", undefined),
      warn,
    });
    this.#app = {
      events,
      declarations,
      parts: PARTS,
      warn,
      changed: () => this.#store.invalidate(),
    };
    declarations.addRegistry(this.#flat);
    if (options.registry) declarations.addRegistry(options.registry);
    this.#session = new Session({ ...options, baseUrl }, this.#app);
    resumeAfterLoad(this.#session);
  }

  // What the page offers

  /** Throws for a bad name or schema. The same name again replaces. */
  registerFunction<Params = UntypedParams, Result = Untyped>(
    name: string,
    handler: Handler<Params, Result>,
    definition: FunctionDefinition<Params, Result>,
  ): () => void {
    return this.#flat.register({ ...definition, name, handler });
  }

  unregisterFunction(name: string): boolean {
    return this.#app.declarations.registries.some((registry) => registry.unregister(name));
  }

  /** The functions of all registries, as the model gets them. */
  getRegisteredFunctions(): FunctionDeclaration[] {
    return [...this.getCatalog().functions];
  }

  /** All that the page offers. It is the same object until `functions:change` fires. */
  getCatalog(): Catalog {
    return this.#app.declarations.catalog;
  }

  /** Draws the cards of the calls of this name, as a function's `render` does. For server tools. */
  registerRenderer(name: string, render: Renderer): () => void {
    return this.#app.declarations.addRenderer(name, render);
  }

  /** For a UI: the latest renderer that is registered for this name, or else the function's `render`. */
  getRenderer(name: string): Renderer | undefined {
    return this.#app.declarations.findRenderer(name);
  }

  /** What the app gave to `registerNavigationFunction`, for a UI's links. */
  getNavigate(): Navigate | undefined {
    const fn = this.#app.declarations.find(NAVIGATION_FUNCTION)?.definition;
    return (fn as Partial<NavigationFunction> | undefined)?.navigate;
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
    return this.#app.declarations.addRegistry(registry);
  }

  /** For functions that are still being fetched: turns wait until `loading` settles, up to 20 s. */
  expectFunctions(loading: Promise<unknown>): void {
    this.#app.declarations.expect(loading);
  }

  /** Offers the Markdown workflows that the folder's `manifest.json` lists. */
  addScenarios(folderUrl: string): () => void {
    const { declarations, warn } = this.#app;
    return declarations.addScenarios(
      PARTS.scenarios
        .load()
        .then(({ loadScenarios }) =>
          loadScenarios(folderUrl, (message) => warn("scenarios_failed", message)),
        ),
    );
  }

  registerNavigationFunction(navigate: Navigate, routes: readonly Route[]): () => void {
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
    return this.#app.declarations.setContext(key, source);
  }

  removeContext(key: string): boolean {
    return this.#app.declarations.removeContext(key);
  }

  // Messages and turns

  /** Resolves with the answer when the turn ends or is stopped, and rejects if it fails. */
  async sendMessage(
    text: string,
    options: { conversationId?: string; attachments?: ArrayLike<Blob | FilePart> } = {},
  ): Promise<Message> {
    const attachments = Array.from(options.attachments ?? []);
    if (typeof text !== "string" || !(text.trim() || attachments.length > 0))
      throw invalidRequest("empty_message", "The message is empty.");
    const { chat, services } = this.#start();
    const files = attachments.map((file) => services.files.hold(file));
    return chat.send(text, options.conversationId, files);
  }

  /** Continues the failed turn from its last step. Neither the message nor a finished call is repeated. */
  async retry(): Promise<Message> {
    return this.#act(PARTS.runtime, ({ retry }, session) => retry(session));
  }

  /** Writes the last answer again, from the results that it has. If that fails or is stopped, the old one stays. */
  async regenerate(): Promise<Message> {
    return this.#act(PARTS.runtime, ({ regenerate }, session) => regenerate(session));
  }

  /** Replaces a user's message, and drops all that followed it. What those turns did isn't undone. */
  async editMessage(messageId: string, text: string): Promise<Message> {
    return this.#act(PARTS.runtime, ({ editMessage }, session) =>
      editMessage(session, messageId, text),
    );
  }

  /** Rates an answer, in place of any earlier feedback. `null` takes that back. */
  async sendFeedback(messageId: string, feedback: Feedback | null): Promise<void> {
    return this.#act(PARTS.history, ({ sendFeedback }, session) =>
      sendFeedback(session, messageId, feedback),
    );
  }

  /** Takes a call back with its function's `undo`, or a script's calls, last first. Each at most once. */
  async undo(invocationId: string, options?: UndoOptions): Promise<UndoOutcome> {
    const session = this.#start();
    const { services, visit } = session;
    return PARTS.undo.loadFor(services).then(
      ({ undoCall }) => undoCall(session, invocationId, visit, options),
      ({ code, message }) => ({ status: "error", code, error: message }),
    );
  }

  /** Stops the open conversation's turn. It takes effect here at once, and resolves when the server knows. */
  stop(): Promise<void> {
    this.#session.resume();
    return this.#session.chat.stop();
  }

  /** Takes over the turn of a tab that was closed, while the snapshot's `elsewhere` is `"closed"`. */
  async continueHere(): Promise<Message> {
    return this.#act(PARTS.otherTabs, ({ continueHere }, session) => continueHere(session));
  }

  // Files

  /** Adds files to `snapshot.attachments`, and uploads them while the user writes. */
  attach(files: ArrayLike<Blob | FilePart>): void {
    const { services } = this.#start();
    services.files.addToDraft(files);
    void tendFiles(services);
  }

  /** Takes a file out of `snapshot.attachments`, and deletes it. */
  removeAttachment(id: string): void {
    const { services } = this.#start();
    if (!services.files.draft.some((file) => file.id === id)) return;
    services.files.takeFromDraft([{ id }]);
    // If this fails, the server drops the file by itself after a day.
    PARTS.files
      .load()
      .then((work) => work.discardFile(services, id))
      .catch(() => {});
  }

  /** A file that the user attached or a function returned. It rejects for anyone else's. */
  async getAttachment(id: string): Promise<File> {
    const { services, signal } = this.#session;
    return (await PARTS.files.loadFor(services)).readFile(services, id, signal);
  }

  // Approvals and questions

  /** Replaces the `approvalPolicy` option. For server tools it counts from the turn's next request. */
  setApprovalPolicy(policy: AgentClientOptions["approvalPolicy"]): void {
    this.#session.services.options.approvalPolicy = policy;
  }

  /**
   * False if the call doesn't wait. `arguments` replaces those shown: if the schema rules them out
   * this throws, and the call goes on waiting. With `confirm`, a function that has a question is
   * asked about again, for those arguments. `forScript` also covers the rest of the function's
   * calls in that script, as the script makes them. `forTurn`, on `actOnPage`, also covers the rest
   * of the turn's page actions, except those that are always asked about.
   */
  approveFunction(
    invocationId: string,
    options: {
      arguments?: unknown;
      confirm?: boolean;
      forScript?: boolean;
      forTurn?: boolean;
    } = {},
  ): boolean {
    const decision = { ...options, approved: true, arguments: toJson(options.arguments) };
    return this.#session.services.approvals.answer(invocationId, decision);
  }

  /** False if the call doesn't wait. The model is told the `reason`. */
  rejectFunction(
    invocationId: string,
    reason?: string,
    options: { forScript?: boolean } = {},
  ): boolean {
    return this.#session.services.approvals.answer(invocationId, {
      ...options,
      approved: false,
      reason,
    });
  }

  /** False if the question doesn't wait. If the answer doesn't fit it, this throws and it goes on waiting. */
  answerQuestion(invocationId: string, answer: unknown): boolean {
    return this.#session.services.questions.answer(invocationId, toJson(answer) ?? null);
  }

  /** For a UI that shows `snapshot.questions`: turns `askUser` on, unless the option is false. */
  showQuestions(): () => void {
    return this.#app.declarations.addQuestionView();
  }

  // Conversations

  /** The next message starts a conversation. A turn in progress finishes in its own. */
  newConversation(): void {
    const { conversation } = this.#start();
    conversation.requestedId = undefined;
    conversation.select(undefined);
  }

  /**
   * Rejects, and changes nothing, if the conversation can't be loaded. It isn't shown if another
   * is chosen, or the user signs out, before it has loaded.
   */
  async openConversation(id: string): Promise<void> {
    this.#session.conversation.requestedId = id;
    return this.#act(PARTS.history, ({ openConversation }, session) =>
      openConversation(session, id),
    );
  }

  /** The most recently used first, a page at a time. */
  async getConversations(page: { limit?: number; offset?: number } = {}): Promise<Conversation[]> {
    const { services } = this.#session;
    return (await PARTS.history.loadFor(services)).listConversations(services, page);
  }

  async getMessages(conversationId: string): Promise<Message[]> {
    const { services } = this.#session;
    return (await PARTS.history.loadFor(services)).getMessages(services, conversationId);
  }

  async renameConversation(id: string, title: string): Promise<Conversation> {
    const { services } = this.#session;
    return (await PARTS.history.loadFor(services)).renameConversation(services, id, title);
  }

  async deleteConversation(id: string): Promise<void> {
    return this.#act(PARTS.history, ({ deleteConversation }, session) =>
      deleteConversation(session, id),
    );
  }

  /**
   * For signing out: at once forgets the user, their conversation and all that the page stored of
   * them. Await it before you end their session, which it needs to stop their turns.
   */
  reset(): Promise<void> {
    return this.#start().reset();
  }

  // Events and the snapshot

  on<Name extends keyof ClientEvents>(
    event: Name,
    listener: (payload: ClientEvents[Name]) => void,
  ): () => void {
    return this.#app.events.on(event, listener);
  }

  off<Name extends keyof ClientEvents>(
    event: Name,
    listener: (payload: ClientEvents[Name]) => void,
  ): void {
    this.#app.events.off(event, listener);
  }

  readonly subscribe = (listener: () => void): (() => void) => this.#store.subscribe(listener);

  readonly getSnapshot = (): Snapshot => this.#store.snapshot;

  // The client's own life

  /** Continues the tab's unfinished turn. Needed only with `autoResume: false`. */
  resume(): void {
    this.#session.resume();
  }

  /**
   * Resumes once registrations have come to rest, for an app with `autoResume: false` that has just
   * mounted. With `onlyIfStored` it leaves the tab's storage to another client unless there is a
   * conversation to show.
   */
  async resumeWhenReady(
    options: { signal?: AbortSignal; onlyIfStored?: boolean } = {},
  ): Promise<void> {
    return resumeWhenReady(this.#session, options);
  }

  /** Moves to another server or `storageKey`. Functions, context and listeners stay as they are. */
  switchServer({ baseUrl, storageKey }: Pick<AgentClientOptions, "baseUrl" | "storageKey">): void {
    const options = {
      ...this.#session.services.options,
      baseUrl: resolveBaseUrl(baseUrl),
      storageKey,
    };
    this.#session.destroy();
    this.#session = new Session(options, this.#app);
    this.#app.changed();
    resumeAfterLoad(this.#session);
  }

  /** Ends this client's work without stopping the turn, which the tab's next client resumes. */
  destroy(): void {
    this.#session.destroy();
    this.#app.declarations.detachAll();
    this.#app.events.clear();
  }

  /** The session, for something that the user does. Throws if the client was destroyed. */
  #start(): Session {
    if (this.#session.signal.aborted)
      throw invalidRequest("destroyed", "This client was destroyed.");
    const resumesByItself = inBrowser() && this.#session.services.options.autoResume !== false;
    if (!resumesByItself) this.#session.resume();
    this.#session.start();
    return this.#session;
  }

  /** Loads a part, and does the work with its code. It rejects if the client was destroyed during the download. */
  #act<Code, Value>(
    part: Part<Code>,
    work: (code: Code, session: Session) => Promise<Value>,
  ): Promise<Value> {
    return part.use(this.#start().services, (code) => work(code, this.#start()));
  }

  async #invoke(
    functionName: string,
    args: Json,
    signal?: AbortSignal,
    registry?: Registry,
  ): Promise<CallResult> {
    const { services, conversation } = this.#session;
    const invocation = {
      invocationId: randomId(),
      functionName,
      arguments: args,
      conversationId: conversation.id,
    };
    const signals = [this.#session.signal, ...(signal ? [signal] : [])];
    return (await PARTS.directCalls.loadFor(services)).invokeAlone(
      services,
      invocation,
      signals,
      registry,
    );
  }
}
