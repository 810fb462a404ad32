import type { JsonObject } from "../../base/json.js";
import type { Catalog, JsonSchema } from "../../protocol/catalog.js";
import type { FilePart } from "../../protocol/files.js";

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
