// Turns a run's events into what the loop stores: each of the agent's own calls as it happens, and
// at the end a reply with the remaining text and the calls of our tools.
import {
  type AgentRun,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from "../model.js";
import { type AgentEvent, type EventOf, malformed } from "./events.js";
import { interruptedCalls, readInterrupt } from "./interrupts.js";
import { missedEvents } from "./missed-events.js";
import { type CallOrigin, type Origin, SEPARATOR, toProviderData } from "./origin.js";
import { toOutcome } from "./own-results.js";
import type { RunInput } from "./to-run-input.js";

/** An agent takes no output limit, so these bound what one run can make the server store. */
const MOST_CHARACTERS = 1_000_000;
const MOST_CALLS = 200;

interface Writing {
  type: "text" | "reasoning";
  text: string;
  origin: Origin;
}

interface Call {
  arguments: string;
  origin: Origin & { call: CallOrigin };
  /** `whole` has all its arguments. `stored` is the agent's own, and is shown as running. */
  state: "writing" | "whole" | "stored" | "answered";
}

export class RunReader {
  readonly #input: RunInput;
  readonly #request: ModelRequest;
  readonly #run: AgentRun;
  /** The text and reasoning since the last stored call. */
  readonly #writings: Writing[] = [];
  readonly #calls = new Map<string, Call>();
  /** The text of the run's messages, by id. */
  readonly #texts = new Map<string, string>();
  /** Messages that aren't the answer: a subagent's, or those of another role. */
  readonly #hidden = new Set<string>();
  /** What a chunk without an id continues. */
  readonly #chunked: { text?: string; reasoning?: string; call?: string } = {};
  #snapshot: EventOf<"MESSAGES_SNAPSHOT"> | undefined;
  /** The calls that the last run was interrupted in. An agent that resumes may announce them again. */
  readonly #resumed: Map<string, Origin>;
  readonly #usages: NonNullable<EventOf<"RUN_FINISHED">["usage"]> = [];
  #characters = 0;

  constructor(input: RunInput, request: ModelRequest, run: AgentRun) {
    this.#input = input;
    this.#request = request;
    this.#run = run;
    this.#resumed = interruptedCalls(request.messages);
  }

  async read(event: AgentEvent): Promise<void> {
    switch (event.type) {
      case "TEXT_MESSAGE_START":
      case "TEXT_MESSAGE_CONTENT":
      case "TEXT_MESSAGE_CHUNK":
        await this.#endChunkedCall();
        return this.#write("text", event);
      case "REASONING_MESSAGE_START":
      case "REASONING_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_CHUNK":
        await this.#endChunkedCall();
        return this.#write("reasoning", event);
      case "REASONING_ENCRYPTED_VALUE":
        return this.#attachValue(event);
      case "TOOL_CALL_START":
        await this.#endChunkedCall();
        return this.#startCall(event.toolCallId, event);
      case "TOOL_CALL_ARGS":
        return this.#addArguments(event.toolCallId, event.delta);
      case "TOOL_CALL_END":
        return this.#endCall(event.toolCallId);
      case "TOOL_CALL_CHUNK":
        return this.#addCallChunk(event);
      case "TOOL_CALL_RESULT":
        await this.#endChunkedCall();
        return this.#answerCall(event);
      case "MESSAGES_SNAPSHOT":
        this.#snapshot = event;
        return;
      case "RUN_FINISHED":
        this.#usages.push(...(event.usage ?? []));
        return;
      case "RUN_ERROR": {
        // Its message may quote a key or the conversation, so it stays out of the log too.
        const code = /^[\w.-]{1,64}$/.test(event.code ?? "") ? ` (${event.code})` : "";
        throw new ModelError("unavailable", `The agent sent RUN_ERROR${code}. See its own log.`);
      }
    }
  }

  async finish({ outcome }: EventOf<"RUN_FINISHED">): Promise<ModelReply> {
    if (outcome?.type === "cancelled")
      throw new ModelError("unavailable", "The agent cancelled its run.");
    const missed = missedEvents(this.#snapshot?.messages ?? [], this.#input, {
      texts: this.#texts,
      calls: this.#calls,
    });
    for (const event of missed) await this.read(event);
    await this.#endChunkedCall();
    if (this.#callsIn("writing").length > 0) throw malformed("a call has no TOOL_CALL_END");

    const ours = this.#callsIn("whole");
    const interrupts = (outcome?.interrupts ?? []).map((interrupt) =>
      readInterrupt(interrupt, this.#input.runId, this.#whoseCall(interrupt.toolCallId ?? "")),
    );
    for (const { id, kind, question } of interrupts) {
      const isNews = question && !this.#writings.some(({ text }) => text.includes(question));
      if (isNews && (kind === "text" || kind === "other"))
        this.#write("text", { messageId: `${this.#input.runId}-${id}`, delta: question });
    }

    const isEmpty = this.#calls.size === 0 && ![...this.#texts.values()].join("").trim();
    // Running an approved call is an answer too.
    if (isEmpty && this.#run.approved.length === 0)
      throw new ModelError("empty_answer", "The agent's run had no text and no calls.");
    return {
      parts: [...this.#takeWritings(), ...ours.map(toCallPart)],
      finish: "stop",
      usage: sumUsage(this.#usages),
      interrupts: interrupts.length > 0 ? interrupts : undefined,
      leftToUs: outcome?.pendingToolCallIds ?? undefined,
    };
  }

  #write(type: Writing["type"], event: Partial<Omit<EventOf<"TEXT_MESSAGE_CHUNK">, "type">>): void {
    const { runId } = this.#input;
    const messageId = event.messageId ?? this.#chunked[type] ?? `${runId}-${type}`;
    this.#chunked[type] = messageId;
    if (event.subagentRunId || (event.role ?? "assistant") !== "assistant")
      this.#hidden.add(messageId);
    const delta = event.delta ?? "";
    // Reasoning may have no text, and only carry an encrypted value.
    if (this.#hidden.has(messageId) || (type === "text" && !delta)) return;
    this.#count(delta);

    let writing = this.#writings.at(-1);
    if (writing?.type !== type || writing.origin.messageId !== messageId) {
      const lastText = this.#writings.findLast((earlier) => earlier.type === "text");
      const isSeparated = type === "text" && lastText && lastText.origin.messageId !== messageId;
      writing = {
        type,
        text: "",
        origin: { runId, messageId, ...(isSeparated && { isSeparated }) },
      };
      this.#writings.push(writing);
      if (isSeparated) this.#append(writing, SEPARATOR);
    }
    this.#append(writing, delta);
    if (type === "text") this.#texts.set(messageId, (this.#texts.get(messageId) ?? "") + delta);
  }

  #append(writing: Writing, delta: string): void {
    writing.text += delta;
    if (writing.type === "text") this.#request.onText(delta);
    else this.#request.onReasoning?.(delta);
  }

  #takeWritings(): ModelReply["parts"] {
    return this.#writings
      .splice(0)
      .map(({ type, text, origin }) => ({ type, text, providerData: toProviderData(origin) }));
  }

  async #attachValue(event: EventOf<"REASONING_ENCRYPTED_VALUE">): Promise<void> {
    const { subtype, entityId, encryptedValue } = event;
    this.#count(encryptedValue);
    const isOfCall = subtype === "tool-call";
    for (const { origin } of this.#writings) {
      if (!isOfCall && origin.messageId === entityId) origin.messageValue = encryptedValue;
    }
    for (const { origin, state } of this.#calls.values()) {
      if (isOfCall && origin.call.id === entityId) origin.call.value = encryptedValue;
      else if (!isOfCall && origin.messageId === entityId) origin.messageValue = encryptedValue;
      else continue;
      if (state === "stored")
        await this.#run.updateCall(origin.call.id, { providerData: toProviderData(origin) });
    }
  }

  #startCall(id: string, event: Omit<EventOf<"TOOL_CALL_CHUNK">, "type">): void {
    if (this.#resumed.has(id)) return;
    if (this.#calls.has(id)) throw malformed("two calls have the same id");
    if (!event.toolCallName) throw malformed("a call has no name");
    if (this.#calls.size >= MOST_CALLS)
      throw new ModelError("unavailable", `The agent made over ${MOST_CALLS} calls in one run.`);
    this.#count(id + event.toolCallName);
    const origin = {
      runId: this.#input.runId,
      // AG-UI's own client names the message after the call too.
      messageId: event.parentMessageId || id,
      ...(event.subagentRunId && { subagentRunId: event.subagentRunId }),
      call: { id, name: event.toolCallName, index: this.#calls.size },
    };
    this.#calls.set(id, { arguments: "", origin, state: "writing" });
  }

  #addArguments(id: string, delta: string): void {
    if (this.#resumed.has(id)) return;
    const call = this.#calls.get(id);
    if (call?.state !== "writing") throw malformed("arguments came for a call that isn't open");
    this.#count(delta);
    call.arguments += delta;
    const unstored = [...this.#callsIn("whole"), ...this.#callsIn("writing")];
    const { name } = call.origin.call;
    this.#request.onCall?.(unstored.indexOf(call), { name, arguments: call.arguments });
  }

  async #addCallChunk(event: EventOf<"TOOL_CALL_CHUNK">): Promise<void> {
    const id = event.toolCallId ?? this.#chunked.call;
    if (!id) throw malformed("a call's first chunk has no id");
    if (id !== this.#chunked.call) {
      await this.#endChunkedCall();
      this.#startCall(id, event);
      this.#chunked.call = id;
    }
    this.#addArguments(id, event.delta ?? "");
  }

  /** A call that comes in chunks has no end of its own. It ends when something else begins. */
  async #endChunkedCall(): Promise<void> {
    const id = this.#chunked.call;
    this.#chunked.call = undefined;
    if (id) await this.#endCall(id);
  }

  async #endCall(id: string): Promise<void> {
    const call = this.#calls.get(id);
    if (call?.state !== "writing") return;
    call.state = "whole";
    const isOurs = this.#input.tools.some(({ name }) => name === call.origin.call.name);
    if (!isOurs) await this.#storeAsOwn(call);
  }

  async #storeAsOwn(call: Call): Promise<void> {
    call.state = "stored";
    call.origin.call.isOwn = true;
    await this.#run.startCall(call.origin.call.id, [...this.#takeWritings(), toCallPart(call)]);
  }

  async #answerCall(event: EventOf<"TOOL_CALL_RESULT">): Promise<void> {
    const { toolCallId: id, messageId, encryptedValue } = event;
    const call = this.#calls.get(id);
    const origin = call?.origin ?? this.#resumed.get(id);
    // It has run the call, so we must not, even if the name is that of one of our tools.
    if (call?.state === "writing" || call?.state === "whole") await this.#storeAsOwn(call);
    // An agent may echo the results that it was sent, and a snapshot repeats its own.
    if (!origin?.call?.isOwn || call?.state === "answered") return;
    if (call) call.state = "answered";

    const result = { resultId: messageId ?? undefined, resultValue: encryptedValue ?? undefined };
    const providerData = toProviderData({ ...origin, call: { ...origin.call, ...result } });
    await this.#run.updateCall(id, { outcome: toOutcome(event), providerData });
  }

  /** Who is to run a call that has no result yet. */
  #whoseCall(id: string): "ours" | "own" | undefined {
    const state = this.#calls.get(id)?.state;
    if (state === "whole") return "ours";
    return state === "stored" ? "own" : undefined;
  }

  #callsIn(state: Call["state"]): Call[] {
    return [...this.#calls.values()].filter((call) => call.state === state);
  }

  #count(text: string): void {
    this.#characters += text.length;
    if (this.#characters > MOST_CHARACTERS)
      throw new ModelError("unavailable", `The agent wrote over ${MOST_CHARACTERS} characters.`);
  }
}

function toCallPart({ arguments: args, origin }: Call): ModelReply["parts"][number] {
  return {
    type: "call",
    name: origin.call.name,
    arguments: args,
    providerData: toProviderData(origin),
  };
}

/** A run reports one entry for each model that it used. */
function sumUsage(entries: EventOf<"RUN_FINISHED">["usage"]): Usage | undefined {
  if (!entries?.length) return undefined;
  const sum = (field: keyof Usage): number =>
    entries.reduce((total, entry) => total + (entry[field] ?? 0), 0);
  return {
    inputTokens: sum("inputTokens"),
    cachedInputTokens: sum("cachedInputTokens"),
    outputTokens: sum("outputTokens"),
  };
}
