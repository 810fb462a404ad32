import type { Json } from "../base/json.js";
import { pause } from "../base/waiting.js";
import { AgentError } from "../protocol/errors.js";
import type { Outcome } from "../protocol/outcome.js";
import type { Model, ModelReply, ModelRequest } from "../server/index.js";
import { FULL_SIGHT } from "../server/models/file-content.js";
import { textOfParts } from "../server/models/user-text.js";

export interface ScriptedCall {
  /** A tool's name, or any function's path, such as `order.create`. */
  name: string;
  /** A string is sent as it is, so it can be broken JSON. */
  arguments?: object | string;
  /** In place of `arguments`: their JSON, streamed piece by piece, so that the card shows early. */
  pieces?: string[];
}

export interface ScriptedReply {
  /** Comes before the text. A list is streamed piece by piece. */
  reasoning?: string | string[];
  /** A list is streamed piece by piece. */
  text?: string | string[];
  calls?: ScriptedCall[];
  /** Waited before each piece. */
  delayMs?: number;
  finish?: ModelReply["finish"];
}

/** A request, with what a script usually wants from it picked out. */
export interface ScriptedRequest extends ModelRequest {
  /** The user's latest message. */
  userText: string;
  /** How many steps the model has made since that message. */
  step: number;
  /** The results of the last step's calls, as the model gets them. */
  results: (Outcome & Record<string, Json>)[];
}

type Reply = string | ScriptedReply;

export type ScriptedStep = Reply | ((request: ScriptedRequest) => Reply | Promise<Reply>);

export interface ScriptedModel extends Model {
  /** Every request for a step so far. */
  readonly requests: ScriptedRequest[];
  /** Every request for a summary of a long conversation so far. */
  readonly summaryRequests: ScriptedRequest[];
}

export interface ScriptedModelOptions {
  /** Answers every request for a summary. By default the summary repeats the user's messages. */
  summarize?: ScriptedStep;
}

/**
 * A model for tests. A list is played one entry per step; a function answers every step. Requests
 * for a summary never reach the script, so it needn't know when the history is shortened.
 */
export function scriptedModel(
  script: readonly ScriptedStep[] | Exclude<ScriptedStep, Reply>,
  { summarize = repeatUserMessages }: ScriptedModelOptions = {},
): ScriptedModel {
  const requests: ScriptedRequest[] = [];
  const summaryRequests: ScriptedRequest[] = [];
  return {
    id: "scripted",
    sight: FULL_SIGHT,
    requests,
    summaryRequests,
    async generate(request) {
      const scripted = describeRequest(request);
      const isSummary = request.purpose === "summary";
      const next = typeof script === "function" ? script : script[requests.length];
      const step = isSummary ? summarize : next;
      (isSummary ? summaryRequests : requests).push(scripted);
      if (step === undefined) {
        // The server keeps the message of any other error from the client and from the log.
        const message = `The scripted model has no reply for request ${requests.length}.`;
        throw new AgentError({ type: "model_error", code: "script_ended", message });
      }
      const reply = typeof step === "function" ? await step(scripted) : step;
      return play(typeof reply === "string" ? { text: reply } : reply, request);
    },
  };
}

async function play(reply: ScriptedReply, request: ModelRequest): Promise<ModelReply> {
  const { calls = [], delayMs, finish = "stop" } = reply;
  const parts: ModelReply["parts"] = [];

  async function stream(pieces: string[], onPiece: (piece: string) => void): Promise<void> {
    for (const piece of pieces) {
      if (delayMs !== undefined) await pause(delayMs, request.signal);
      request.signal.throwIfAborted();
      onPiece(piece);
    }
  }

  const listeners = { reasoning: request.onReasoning, text: request.onText };
  for (const type of ["reasoning", "text"] as const) {
    const pieces = [reply[type] ?? []].flat();
    if (pieces.length === 0) continue;
    await stream(pieces, (piece) => listeners[type]?.(piece));
    parts.push({ type, text: pieces.join("") });
  }
  for (const [index, { name, arguments: args = {}, pieces }] of calls.entries()) {
    const call = { type: "call" as const, name, arguments: "" };
    parts.push(call);
    if (pieces) {
      await stream(pieces, (piece) => {
        call.arguments += piece;
        request.onCall?.(index, call);
      });
    } else {
      call.arguments = typeof args === "string" ? args : JSON.stringify(args);
    }
  }
  return { finish, parts };
}

/** A reply that is one call. */
export function call(name: string, args?: object | string): ScriptedReply {
  return { calls: [{ name, arguments: args }] };
}

function repeatUserMessages({ userText }: ScriptedRequest): string {
  const entries = userText.split("\n").map((line) => JSON.parse(line));
  return entries.flatMap(({ earlierSummary, user }) => earlierSummary ?? user ?? []).join("\n");
}

function describeRequest(request: ModelRequest): ScriptedRequest {
  const { messages } = request;
  const start = messages.findLastIndex(({ role }) => role === "user");
  const [user, last] = [messages[start], messages.at(-1)];
  return {
    ...request,
    userText: user?.role === "user" ? textOfParts(user.parts) : "",
    step: messages.slice(start).filter(({ role }) => role === "assistant").length,
    results: last?.role === "tool" ? last.results.map(({ content }) => JSON.parse(content)) : [],
  };
}
