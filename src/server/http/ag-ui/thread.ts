import { countCharacters } from "../../../base/text.js";
import { AgentError, invalidRequest } from "../../../protocol/errors.js";
import { failed, type Outcome } from "../../../protocol/outcome.js";
import { sha256 } from "../../base/hash.js";
import type { PageInput } from "../../engine/accept-page.js";
import type { Engine } from "../../engine/engine.js";
import type { StartInput } from "../../engine/start-turn.js";
import type { Meter } from "../../quotas/throttle.js";
import { type Caller, openCalls, type Turn, turnIdOfCall } from "../../turn/turn.js";
import type { Change } from "../../turn/turn-writer.js";
import type { HttpServices } from "../http-services.js";
import { type Content, contentOf } from "./message-content.js";
import { type Message, type RunInput, toPage } from "./run-input.js";
import { ThreadFiles } from "./thread-files.js";

/** How many user messages in a row one turn takes up. */
const MOST_MESSAGES = 10;

const DERIVED_ID = /^agui-[\da-f]{64}$/;

/** What a turn takes of the user's messages. */
interface Said {
  text: string;
  fileIds: string[];
}

/**
 * One owner's thread. A client resends all of it with every run, and only two things are believed:
 * the user's latest words, and the results of calls that wait for one.
 */
export class Thread {
  readonly #engine: Engine;
  readonly #conversations: HttpServices["conversations"];
  readonly #files: ThreadFiles;
  readonly #caller: Caller;
  readonly #meter: Meter;
  readonly #id: string;

  constructor({ engine, conversations }: HttpServices, caller: Caller, threadId: string) {
    this.#engine = engine;
    this.#conversations = conversations;
    this.#files = new ThreadFiles(engine, caller);
    this.#caller = caller;
    this.#meter = engine.meter(caller);
    this.#id = deriveId(JSON.stringify([caller.owner, threadId]));
  }

  /** Does what is new in a run, if anything is, and returns the turn that the run is about. */
  async run(input: RunInput): Promise<Turn> {
    const page = await toPage(input, this.#meter);
    const messages = input.messages.filter(({ role }) => /^(user|assistant|tool)$/.test(role));
    await this.#recordResults(messages);

    const turn =
      (await this.#turnOfReply(messages.at(-1))) ??
      (await this.#turnOfUser(messages, input.runId, page));
    const change = await this.#carryOn(turn, input.runId, page);
    if (change?.leased) await this.#engine.annotate(this.#caller, turn.id, { runId: input.runId });
    return change?.turn ?? turn;
  }

  async #carryOn(turn: Turn, runId: string, page: PageInput): Promise<Change | undefined> {
    if (turn.status === "WAITING") return this.#engine.advance(this.#caller, turn.id, { page });
    // A new run is the only way that these clients have to retry. The run that failed may itself
    // be repeated, so the turn remembers which one last moved it.
    if (turn.status !== "ERROR" || turn.extra?.runId === runId) return undefined;
    return this.#engine.retry(this.#caller, turn.id, { revision: turn.revision, page });
  }

  /** The turn that an assistant's or a tool's message belongs to. Our ids for them name it. */
  async #turnOfReply(message: Message | undefined): Promise<Turn | undefined> {
    if (!message || message.role === "user") return undefined;
    return this.#find(turnIdOfCall(message.toolCallId ?? message.id));
  }

  /** Stores the results of pending calls first, since a new message would close them as interrupted. */
  async #recordResults(messages: Message[]): Promise<void> {
    const answers = messages.filter(
      ({ role, toolCallId }) => role === "tool" && DERIVED_ID.test(turnIdOfCall(toolCallId ?? "")),
    );
    const turn = await this.#find(turnIdOfCall(answers.at(-1)?.toolCallId ?? ""));
    if (turn?.status !== "WAITING") return;
    const results: Record<string, Outcome> = {};
    for (const { id } of openCalls(turn)) {
      const answer = answers.find(({ toolCallId }) => toolCallId === id);
      if (answer) results[id] = await this.#toOutcome(id, answer);
    }
    await this.#engine.record(this.#caller, turn.id, { results });
  }

  async #toOutcome(callId: string, message: Message): Promise<Outcome> {
    if (message.error) return failed("handler_error", message.error);
    const content = await this.#meter.run(() => contentOf(message));
    if (!content) return { status: "success", note: "The result was left out: it can't be read." };
    const files = await this.#files.saveReturned(callId, content.files);
    return { status: "success", result: content.text, ...files };
  }

  async #turnOfUser(messages: Message[], runId: string, page: PageInput): Promise<Turn> {
    const index = messages.findLastIndex(({ role }) => role === "user");
    const message = messages[index];
    if (!message) throw invalidRequest("no_user_message", "The run has no user message to answer.");
    const content = await this.#meter.run(() => contentOf(message));
    if (!content)
      throw invalidRequest("unsupported_content", "The message has a part of an unknown kind.");

    const turnId = await this.#turnId(message, content);
    const known = await this.#find(turnId);
    if (known) return known;
    const own = { text: content.text, fileIds: await this.#files.attach(turnId, content.files) };
    return this.#start({
      conversationId: this.#id,
      turnId,
      opens: true,
      ...(await this.#withUnread(messages.slice(0, index), own)),
      page,
      extra: { runId },
    });
  }

  /**
   * Joins the user's unread messages just before the latest to it, as many as fit. One that was
   * refused for its length or a file is left out, so that it doesn't get every later one refused too.
   */
  async #withUnread(earlier: Message[], latest: Said): Promise<Said> {
    let said = latest;
    for (const message of earlier.slice(1 - MOST_MESSAGES).reverse()) {
      const content = message.role === "user" && (await this.#meter.run(() => contentOf(message)));
      if (!content || (!content.text && content.files.length === 0)) break;
      const turnId = await this.#turnId(message, content);
      if (await this.#find(turnId)) break;
      const text = [content.text, said.text].filter(Boolean).join("\n\n");
      const { messageCharacters } = await this.#engine.limitsFor(this.#caller);
      if (countCharacters(text) > messageCharacters) break;
      const fileIds = await this.#files
        .attach(turnId, content.files, said.fileIds.length)
        .catch(ignoreRefusal);
      if (!fileIds) break;
      said = { text, fileIds: [...fileIds, ...said.fileIds] };
    }
    return said;
  }

  /** AG-UI has no request to stop a run, so a new message is what stops the last one. */
  async #start(input: StartInput): Promise<Turn> {
    const start = async (): Promise<Turn> => (await this.#engine.start(this.#caller, input)).turn;
    try {
      return await start();
    } catch (error) {
      if (!(error instanceof AgentError && error.code === "turn_running")) throw error;
      const running = (await this.#conversations.latestTurn(this.#id))?.turn;
      if (running && running.id !== input.turnId) await this.#engine.stop(this.#caller, running.id);
      return start();
    }
  }

  /** A message's content goes into its turn's id, so that an edited message starts a new turn. */
  async #turnId({ id }: Message, { text, files }: Content): Promise<string> {
    const parts = files.length > 0 ? [text, files] : [text];
    const json = await this.#meter.run(() => JSON.stringify([this.#id, id, ...parts]));
    return this.#meter.run(() => deriveId(json));
  }

  async #find(turnId: string): Promise<Turn | undefined> {
    if (!DERIVED_ID.test(turnId)) return undefined;
    try {
      const turn = await this.#engine.getTurn(this.#caller, turnId);
      return turn.conversationId === this.#id ? turn : undefined;
    } catch (error) {
      if (error instanceof AgentError && error.type === "not_found_error") return undefined;
      throw error;
    }
  }
}

function ignoreRefusal(error: unknown): undefined {
  if (error instanceof AgentError && error.type === "invalid_request_error") return undefined;
  throw error;
}

/** Our ids are global, and a client's are only unique within its own thread. */
function deriveId(json: string): string {
  return `agui-${sha256(json)}`;
}
