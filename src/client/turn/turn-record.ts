import type { Json } from "../../base/json.js";
import type { CallView } from "../../functions/call-view.js";
import type { ErrorBody } from "../../protocol/errors.js";
import type { FilePart } from "../../protocol/files.js";
import type { Outcome, ScriptReport } from "../../protocol/outcome.js";
import {
  hasEnded,
  type TurnStatus,
  type WireAnswer,
  type WireCall,
  type WireTurn,
} from "../../protocol/wire.js";

export interface TurnIdentity {
  turnId: string;
  conversationId: string;
  /** The user's message. */
  text: string;
}

/** The part of a turn that outlives the page: above all, what the server has yet to acknowledge. */
export interface OutboxEntry extends TurnIdentity {
  /**
   * Set until the server has the message. With `opens`, it starts the conversation. With `replaces`,
   * it is an edit of the message of the turn with that id.
   */
  unsent?: { opens?: boolean; replaces?: string };
  /** The message's attachments. */
  files?: FilePart[];
  /** The ids of the files, of the message and of results, that the server is known to have. */
  uploaded?: string[];
  /** The revision of the failed turn that is to be continued. */
  retry?: number;
  /** The turn hadn't failed, and `retry` is for writing its answer again. */
  regenerate?: boolean;
  stop?: boolean;
  /** The turn is another tab's, and is stopped only to make way for a message. No event tells of it. */
  silent?: boolean;
  /** Why this tab gave the turn up. */
  failure?: Failure;
  /** By call id. */
  results: Record<string, Outcome>;
  /** What a person said to questions and to the calls of server tools, by call id. */
  answers: Record<string, WireAnswer>;
  /** The latest progress report, and the calls that it or an earlier one promised not to start. */
  report?: { sequence: number; promised: string[] };
  /** For each call of a server tool, the last of its two events that has fired in this tab. */
  lastEvents?: Record<string, "invoke" | "result">;
  /** Claims in the journal whose handlers an earlier page of this tab never started. */
  released: string[];
  /** True from when the acting page goes away until the next one takes the turn. */
  handedOver?: boolean;
  /** Goes up whenever the turn changes hands, so that a copy of the outbox shows as out of date. */
  version: number;
}

/** All that a page knows of one turn. It is plain JSON, and only transitions change it. */
export interface TurnRecord extends OutboxEntry {
  /** `deciding`: it was found in the outbox, and this page may yet turn out to be a duplicate. */
  role: "deciding" | "acting" | "watching";
  /** It waits for an earlier turn of its conversation. */
  queued: boolean;
  /** ISO 8601, by this page's clock. */
  createdAt: string;
  /** The server's latest word, with all the steps. */
  server?: WireTurn;
  /** The text of the step that the model is writing. */
  draft: string;
  preview?: Preview;
  /** The server has answered a request of this page since it took the turn, so its word is fresh. */
  inTouch: boolean;
  /** A request for it has failed and had to be repeated, so time may have passed since it was written. */
  hasWaited?: boolean;
  /** The calls that this page has taken up, by id. */
  calls: Record<string, LocalCall>;
  notice?: "slow" | "busy";
  /** From 0 to 100, while the message's files are on their way. */
  uploadProgress?: number;
  /** Why this page's last try at a new answer failed. The turn still has its old one. */
  regenerationFailure?: Failure;
  /** What the app's listeners have been told so far, and the results that they have yet to get. */
  announced: { text: string; warnings: number; resultsDue: string[] };
}

/** The reasoning and the calls of the step that the model is writing. */
export interface Preview {
  reasoning: string;
  calls: { version: number; part: { type: "call"; call: CallView } }[];
}

/** An `AgentError` as data. */
export interface Failure extends ErrorBody {
  statusCode?: number;
  retryAfter?: number;
}

/**
 * `awaiting-approval` also covers a question that waits for its answer.
 * `starting`: nobody is left to ask, and the call is passing the last checks.
 */
export type CallPhase = "queued" | "awaiting-approval" | "starting" | "running" | "finished";

export interface LocalCall {
  phase: CallPhase;
  /** The token of its claim in the journal, until the handler starts. */
  claim?: string;
  /** What a person has put in place of the model's arguments. */
  arguments?: Json;
  progress?: number;
  /** Whole, where the server gets it cut to size. */
  outcome?: Outcome;
  script?: RunningScript;
  /** The files that a running script's calls have returned. They go with its outcome. */
  returned?: Pick<Outcome, "files" | "unsavedFiles">;
}

/** The calls that a running script has made. */
export interface RunningScript {
  /** The latest calls, and all that are unfinished. */
  recent: CallView[];
  /** The ids of those that are passing the last checks before they run. */
  starting: string[];
  /** The calls that have left `recent`, cut to what the script's report will have room for. */
  earlier: ScriptReport;
}

/** A transition returns the very record that it was given when it has nothing to change. */
export type Transition = (turn: TurnRecord) => TurnRecord;

export function newRecord(
  fields: TurnIdentity & Partial<TurnRecord>,
  createdAt: string,
): TurnRecord {
  return {
    role: "watching",
    queued: false,
    createdAt,
    results: {},
    answers: {},
    released: [],
    version: 0,
    draft: "",
    inTouch: false,
    calls: {},
    announced: { text: "", warnings: 0, resultsDue: [] },
    ...fields,
  };
}

/** Whether it is this tab's to take to its end. */
export function isOwn(turn: TurnRecord): boolean {
  return turn.role !== "watching";
}

/** Whether the server has ended it, and this tab isn't asking to continue it. */
export function isOver(turn: TurnRecord): boolean {
  return turn.server !== undefined && hasEnded(turn.server.status) && turn.retry === undefined;
}

/** The status to show. A stop or a failure counts at once, before the server knows of it. */
export function statusOf(turn: TurnRecord): TurnStatus | "QUEUED" {
  if (turn.failure) return "ERROR";
  if (turn.server && isOver(turn)) return turn.server.status;
  if (turn.stop) return "CANCELED";
  if (turn.queued) return "QUEUED";
  return turn.server?.status === "WAITING" ? "WAITING" : "RUNNING";
}

export function isUnderWay(turn: TurnRecord): boolean {
  return !hasEnded(statusOf(turn));
}

/** The message's attachments. */
export function filesOf({ server, files = [] }: TurnRecord): FilePart[] {
  return server?.files ?? files;
}

/** All the answer's text so far. */
export function contentOf({ server, draft }: TurnRecord): string {
  const texts = server?.steps.map(({ text }) => text) ?? [];
  return [...texts, draft].filter(Boolean).join("\n\n");
}

/** The calls of the last step, which is the only one that can have unfinished ones. */
export function latestCalls({ server }: TurnRecord): WireCall[] {
  return server?.steps.at(-1)?.calls ?? [];
}
