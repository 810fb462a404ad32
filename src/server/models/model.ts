import type { JsonObject } from "../../base/json.js";
import type { JsonSchema } from "../../protocol/catalog.js";

/** All that the agent loop knows of a language model. */
export interface Model {
  /** Names the vendor and the model, for logs and spans. Holds no secret. */
  readonly id: string;
  /** In tokens, where the adapter knows it. */
  readonly contextWindow?: number;
  /**
   * Makes one request and never retries. Rejects with a `ModelError`, also when the stream ends
   * without a clean finish, or with the signal's reason once it aborts.
   */
  generate(request: ModelRequest): Promise<ModelReply>;
  close?(): Promise<void>;
}

export interface Prompt {
  system: string;
  messages: ModelMessage[];
  tools: readonly ModelTool[];
}

/** Its tools are fixed for a turn, and usually the same array from one request to the next. */
export interface ModelRequest extends Prompt {
  /**
   * The same for a model too small to look functions up, with those that it most likely needs as
   * its tools. A reply may call them by these names.
   */
  simplified?(): Prompt;
  maxOutputTokens: number;
  signal: AbortSignal;
  /** Takes the answer as it arrives. The deltas add up to the reply's text parts. */
  onText(delta: string): void;
  /** Tells the loop that the model is still at work, while it sends something other than text. */
  onActivity(): void;
}

export interface ModelTool {
  name: string;
  description: string;
  /** As its author wrote it. An adapter simplifies it for its vendor, without changing it. */
  parameters: JsonSchema;
  /** Stated in a simplified prompt. */
  readOnly?: boolean;
}

export type ModelMessage = UserMessage | AssistantMessage | ToolMessage;

export interface UserMessage {
  role: "user";
  /** What the page and the search add. It goes before `text`, in the same message. */
  context: string;
  text: string;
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
  results: { callId: string; name: string; content: string; isError: boolean }[];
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

/**
 * The loop retries `rate_limited` and `unavailable`, and shortens the history after
 * `context_overflow`. The others end the turn.
 */
export type ModelErrorCode =
  | "rate_limited"
  | "unavailable"
  | "context_overflow"
  | "unauthorized"
  | "rejected"
  | "not_configured";

/**
 * Its message goes to the log and holds no key or conversation text. Only that of
 * `not_configured`, which says how to set a model, is shown to users.
 */
export class ModelError extends Error {
  override name = "ModelError";
  readonly code: ModelErrorCode;
  readonly retryAfterMs: number | undefined;

  constructor(
    code: ModelErrorCode,
    message: string,
    options: { retryAfterMs?: number; cause?: unknown } = {},
  ) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
  }
}
