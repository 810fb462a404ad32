import type { JsonObject } from "../../base/json.js";
import type { Catalog, JsonSchema } from "../../protocol/catalog.js";
import type { FilePart } from "../../protocol/files.js";
import type { Outcome } from "../../protocol/outcome.js";

/** All that the agent loop knows of a language model. */
export interface Model {
  /** Names the vendor and the model, for logs and spans. Holds no secret. */
  readonly id: string;
  /** In tokens, where the adapter knows it. */
  readonly contextWindow?: number;
  /** Whether the model is known to reason before it answers, which takes output tokens. */
  readonly reasons?: boolean;
  /** Without it, the model is sent only text, and is told of the files that it can't see. */
  readonly sight?: Sight;
  /** Loads the model, unless it is loaded already. Rejects if the model is not set up. */
  prepare?(): Promise<void>;
  /**
   * Makes one request and never retries. Rejects with a `ModelError`, also when the stream ends
   * without a clean finish, or with the signal's reason once it aborts.
   */
  generate(request: ModelRequest): Promise<ModelReply>;
  close?(): Promise<void>;
}

/** The images and documents that a model takes. */
export interface Sight {
  /** Media types. */
  types: readonly string[];
  imageBytes?: number;
  /** In pixels. */
  imageSide?: number;
}

export interface Prompt {
  system: string;
  messages: ModelMessage[];
  tools: readonly ModelTool[];
}

/** Its tools are fixed for a turn, and usually the same array from one request to the next. */
export interface ModelRequest extends Prompt {
  /** What `system` and `tools` were made from, for a model that is better prompted in its own way. */
  app?: AppDescription;
  /** Set when the request asks for a summary of old turns, which the user never sees. */
  purpose?: "summary";
  /** For an agent that acts on its own. Missing where only text is wanted, and nothing may be done. */
  run?: AgentRun;
  /** Users are shown the reasoning, so a vendor that sends it only on request is to be asked. */
  wantsReasoning?: boolean;
  maxOutputTokens: number;
  signal: AbortSignal;
  /** Takes the answer as it arrives. The deltas add up to the reply's text parts. */
  onText(delta: string): void;
  /** Takes the model's reasoning as it arrives. */
  onReasoning?(delta: string): void;
  /** Takes the reply's nth call, from 0, with all its arguments so far, whenever it has grown. */
  onCall?(index: number, call: Pick<RawCallPart, "name" | "arguments">): void;
  /** Tells the loop that the model is still at work: it sent reasoning, a call or a keep-alive. */
  onActivity(): void;
}

/** How an agent that runs tools of its own has the loop store what it does. A model ignores this. */
export interface AgentRun {
  /** A UUID that stays the same for a conversation. */
  threadId: string;
  conversationId: string;
  /** Undefined for a visitor. */
  user: { id: string } | undefined;
  /** The agent's ids of its own calls that the user has just approved. */
  approved: readonly string[];
  /** Must resolve before the request is sent. From then on no failure leads to another request. */
  begin(): Promise<void>;
  /** Takes `begin` back, when it is certain that the agent has done nothing. */
  withdraw(): Promise<void>;
  /** The agent is running the call that ends `parts`. They are stored now, and left out of the reply. */
  startCall(agentCallId: string, parts: ModelReply["parts"]): Promise<void>;
  updateCall(
    agentCallId: string,
    update: { outcome?: Outcome; providerData?: ProviderData },
  ): Promise<void>;
}

/** Something that an agent waits for after a run. Its ids are the agent's. */
export interface Interrupt {
  id: string;
  runId: string;
  /** The result of a call of ours, approval of a call of its own, the user's words, or anything else. */
  kind: "result" | "approval" | "text" | "other";
  callId?: string;
  question?: string;
}

export interface AppDescription {
  /** The assistant's role and the owner's instructions, with nothing about the built-in tools. */
  instructions: string;
  /** All that can be called now. A reply may call any function by its name here, tool or not. */
  functions: Catalog["functions"];
  groups: Catalog["groups"];
}

export interface ModelTool {
  name: string;
  description: string;
  /** As its author wrote it. An adapter simplifies it for its vendor, without changing it. */
  parameters: JsonSchema;
  /** Whether a call changes nothing, where that is known. */
  readOnly?: boolean;
}

export type ModelMessage = UserMessage | AssistantMessage | ToolMessage;

export interface UserMessage {
  role: "user";
  /** The same in every request. A conversation's messages have one. */
  id?: string;
  /** What the page adds, and the list of attached files. It goes before `parts`, in the same message. */
  context: string;
  /** The functions and workflows that a search found for the message. They go after `context`. */
  matches?: string;
  /** What the user sent. */
  parts: UserPart[];
}

/** A new kind of part is added here, and each adapter then gives it its vendor's form. */
export type UserPart = { type: "text"; text: string } | FileContent;

/** An image or a PDF that the model is shown. */
export interface FileContent extends FilePart {
  /** An estimate of what it costs. */
  tokens: number;
  /** Its bytes in base64, read just before a request. Missing then only if the file was deleted. */
  data?: string;
}

export interface AssistantMessage {
  role: "assistant";
  /** As for a user's message. */
  id?: string;
  /** What the agent's run ended with, if this is the last step of its turn. */
  interrupts?: Interrupt[];
  /** This is our note that a run was cut off. */
  isCutOff?: boolean;
  /** Holds some text or a call. */
  parts: (TextPart | ReasoningPart | CallPart)[];
  /** What precedes it has changed since the model wrote it, so its signed reasoning must be left out. */
  stale: boolean;
}

/** The results of all the calls in the assistant message before it, in their order. */
export interface ToolMessage {
  role: "tool";
  results: {
    callId: string;
    name: string;
    content: string;
    isError: boolean;
    files?: FileContent[];
  }[];
}

/** Signatures and item ids, by vendor. Stored, and sent back untouched. */
export type ProviderData = Record<string, JsonObject>;

export interface TextPart {
  type: "text";
  text: string;
  providerData?: ProviderData;
}

export interface ReasoningPart {
  type: "reasoning";
  text: string;
  providerData?: ProviderData;
}

export interface CallPart {
  type: "call";
  /** Ours: nine letters and digits, which every vendor accepts. */
  id: string;
  name: string;
  arguments: JsonObject;
  providerData?: ProviderData;
}

/** A call as the model wrote it. Its name and its JSON may be anything, or blank. */
export interface RawCallPart {
  type: "call";
  name: string;
  arguments: string;
  providerData?: ProviderData;
}

export interface ModelReply {
  parts: (TextPart | ReasoningPart | RawCallPart)[];
  /** `length`: cut at the token limit. `filtered`: the vendor withheld the answer. */
  finish: "stop" | "length" | "filtered";
  usage?: Usage;
  interrupts?: Interrupt[];
  /** The ids of the calls that an agent says it hasn't run, and expects us to answer. */
  leftToUs?: string[];
}

export interface Usage {
  /** Includes the cached ones. */
  inputTokens: number;
  cachedInputTokens?: number;
  outputTokens: number;
}

export type ModelErrorCode =
  // The loop tries the same request again.
  | "rate_limited"
  | "unavailable"
  | "empty_answer"
  // The loop tries a smaller request: less history, or a lower `maxOutputTokens`.
  | "context_overflow"
  | "output_limit"
  // The turn ends.
  | "timeout"
  | "filtered"
  | "unauthorized"
  | "rejected"
  | "would_act"
  | "not_configured";

export interface ModelErrorDetails {
  /** How long the provider asks us to wait. */
  retryAfterMs?: number;
  /** After an overflow: the most tokens that the provider says a request may have. */
  contextWindow?: number;
  /** After an overflow: whether the provider counted `maxOutputTokens` as part of the request. */
  countsOutput?: boolean;
}

/**
 * A request that failed. The message goes to the log, so it holds no key and no conversation text.
 * Users see it only for `not_configured`, where it says how to set a model.
 */
export class ModelError extends Error implements ModelErrorDetails {
  override name = "ModelError";
  readonly code: ModelErrorCode;
  readonly retryAfterMs: number | undefined;
  readonly contextWindow: number | undefined;
  readonly countsOutput: boolean | undefined;

  constructor(
    code: ModelErrorCode,
    message: string,
    options: ModelErrorDetails & { cause?: unknown } = {},
  ) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
    this.contextWindow = options.contextWindow;
    this.countsOutput = options.countsOutput;
  }
}
