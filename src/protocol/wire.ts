import type { Json } from "../base/json.js";
import type { Catalog, CatalogChange, JsonSchema } from "./catalog.js";
import type { ErrorBody } from "./errors.js";
import type { FilePart } from "./files.js";
import type {
  Feedback,
  StandingAction,
  UndoableCall,
  WireRegeneration,
} from "./message-actions.js";
import type { Outcome, ScriptReport } from "./outcome.js";
import type { QuestionBody } from "./questions.js";
import type { UndoOutcome, UndoReport, UndoView } from "./undo.js";

export const ROUTE_PREFIX = "/chat/v1";

/** Carries the secret that an anonymous visitor's conversations belong to. */
export const VISITOR_HEADER = "pagehand-visitor";

/** In a response, an opaque tag of the user. In a request, the user that the page takes it to be. */
export const OWNER_HEADER = "pagehand-owner";

export interface ContextEntry {
  description?: string;
  data?: Json;
}

export interface Locale {
  /** The user's own clock, such as `Thursday, March 4, 2027 at 14:05`. */
  time: string;
  timeZone: string;
  language: string;
}

/** The page as it is at the moment of a request. */
export interface PageState {
  /** New calls are stamped with it, and only the page that holds this journal runs them. */
  journal: string;
  /** The page's name for its catalog. `catalog` comes along only while the server lacks it. */
  catalogKey: string;
  catalog?: Catalog;
  /** In place of `catalog`, when the server has one that is much like it. */
  catalogChange?: CatalogChange;
  context: Record<string, ContextEntry>;
  locale?: Locale;
  /** The page has an approval policy, so it sees each server tool's call before that runs. */
  reviewsCalls?: boolean;
}

/** All that the page has to tell about a turn. Sending any of it again changes nothing. */
export interface TurnRequest {
  conversationId: string;
  turnId: string;
  /**
   * Starts the turn, unless it exists. With `opens`, so does the conversation. With `replaces`, it
   * takes the place of the turn with that id, and of all later ones.
   */
  message?: { text: string; opens?: boolean; replaces?: string; files?: FilePart[] };
  /** By call id. */
  results?: Record<string, Outcome>;
  /** What a person said to the questions and server tools' calls that wait for one, by call id. */
  answers?: Record<string, WireAnswer>;
  /** The short form of `answers`: these calls are approved, as they were first asked about. */
  approved?: string[];
  /**
   * Continues a failed turn. It is the turn's `revision` at the failure that the user saw. With
   * `/stop`, it names a retry that may still be on its way, and that then restarts nothing.
   */
  retry?: number;
  /** As `retry`, for writing the answer of a turn that didn't fail again. */
  regenerate?: number;
  /** For `/progress`. */
  progress?: ProgressReport;
  /** For `/stop`: the page can't go on, so the turn ends as `ERROR` with this, not as `CANCELED`. */
  failure?: ErrorBody;
  /** For `/stop`. */
  sealed?: SealedJournal;
  page?: PageState;
  /** How many steps the page already has in full. */
  from?: number;
  /** The page understands a `PreviewEvent`. An older one would take it for a turn. */
  previews?: boolean;
}

/**
 * The browser has closed this journal to new claims. A page call that bears its stamp and isn't
 * listed never started.
 */
export interface SealedJournal {
  journal: string;
  /** Call ids. */
  started: string[];
}

/** An answer counts only for the round in which its question was asked. */
export interface WireAnswer {
  round: number;
  /**
   * For a question, the answer. For an approval `{ approved: true }`, with `arguments` if the person
   * edited them, and `confirm: true` to be asked the tool's question about those. A refusal is
   * sent as the call's result.
   */
  value: Json;
}

/**
 * How far the page is with a step that is slow or waits for a person, so that whoever ends the
 * turn from elsewhere can say what ran and what didn't.
 */
export interface ProgressReport {
  /** The server keeps the report with the highest number. */
  sequence: number;
  /** The step's unfinished page calls, by call id. A call that is left out may have started. */
  calls: Record<string, CallProgress>;
}

export interface CallProgress {
  /**
   * `queued` and `awaiting-approval` are promises: the page starts nothing more of this call until
   * the server has accepted a later report that calls it `running`.
   */
  state: "queued" | "awaiting-approval" | "running";
  /** For a `running` call: what a person put in place of the model's arguments. */
  arguments?: Json;
  /** Present once a script has begun: the calls that it has made so far. */
  script?: ScriptReport;
}

export type TurnStatus = "RUNNING" | "WAITING" | "DONE" | "CANCELED" | "ERROR";

export function hasEnded(status: string): boolean {
  return status === "DONE" || status === "CANCELED" || status === "ERROR";
}

/** `pending` and `running` on the server; a page's call is `pending` until its result arrives. */
export type CallState = "awaiting-approval" | "pending" | "running" | "finished";

export interface WireCall {
  id: string;
  name: string;
  arguments: Json;
  runsOn: "page" | "server";
  /** Set for a server tool, and for an AG-UI agent's own. Not for what Pagehand answers itself. */
  isServerTool?: true;
  state: CallState;
  journal?: string;
  /** For `script`, the code as plain JavaScript. */
  code?: string;
  /**
   * For a held server tool. If not `required`, the page's policy decides whether to ask. `round`
   * starts at 0, and goes up when the question has changed and must be asked again.
   */
  approval?: WireApproval;
  /** For `ask_user`, which is `awaiting-approval` until it is answered. */
  question?: QuestionBody;
  /** For an unfinished page call: what its page last reported. */
  progress?: CallProgress;
  outcome?: Outcome;
  /** Set while it can be undone and nobody has begun to. From then on, see the turn's `undos`. */
  undo?: UndoView;
}

export interface WireApproval {
  required: boolean;
  question?: string;
  description: string;
  round?: number;
  parameters?: JsonSchema;
  /** The person's edit, if `question` is about that and not about the call's own arguments. */
  edited?: Json;
  /** What was approved in the last round no longer holds. */
  changed?: boolean;
  /** Why the tool refused the edit that the last round was answered with. */
  problems?: string[];
  /** Once it is approved: what the person put in place of the model's arguments. */
  arguments?: Json;
}

/** A help page, or a section of one. */
export interface Source {
  title: string;
  /** Whole, or from the site's root. Missing if the server doesn't know where the page is published. */
  url?: string;
}

export interface WireStep {
  /** Only from a server with `showReasoning`. */
  reasoning?: string;
  text: string;
  /** The help pages that its text links to. */
  sources?: Source[];
  calls: WireCall[];
}

export interface Warning {
  code: string;
  message: string;
}

export interface WireTurn {
  id: string;
  conversationId: string;
  /** Its place in the conversation, from 0. */
  position: number;
  /** Counts the turn's changes. */
  revision: number;
  /** Counts the tries at model steps. A new number discards the unfinished text of the last. */
  attempt: number;
  status: TurnStatus;
  createdAt: string;
  /** The user's message. */
  text: string;
  /** Its attachments, if it has any. */
  files?: FilePart[];
  /** The ids of the turn's files that the model couldn't be shown. A warning gives each cause. */
  unseenFiles?: string[];
  /** The index of the first of `steps`. */
  from: number;
  steps: WireStep[];
  warnings: Warning[];
  error?: ErrorBody;
  /** The `sequence` of the last progress report that the server accepted. */
  reported?: number;
  /** The size that the server cuts a result to. */
  resultBytes: number;
  /** The undos that have begun, by call id. They are sent whole, since they change settled steps. */
  undos?: Record<string, UndoView>;
  /** The id of the turn before it. */
  follows?: string;
  /** For an edited message: what the turns that it replaced have done. */
  standing?: StandingAction[];
  /** Those of their calls that could still be undone at the edit. */
  undoableCalls?: UndoableCall[];
  regeneration?: WireRegeneration;
  feedback?: Feedback;
}

export type TurnEvent =
  | { type: "turn"; turn: WireTurn }
  /** Text of the step in progress, which starts `offset` UTF-16 units into it. */
  | { type: "text"; attempt: number; offset: number; text: string }
  | PreviewEvent;

/** More of the step in progress. Like its text, it is void once `attempt` has changed. */
export type PreviewEvent =
  | { type: "reasoning"; attempt: number; offset: number; text: string }
  | { type: "call"; attempt: number; call: StreamingCall };

/** A call that the model is still writing. It can't be run or answered. */
export interface StreamingCall {
  /** The id that it will have if the step is finished. */
  id: string;
  /** Of two with one id, the higher is the later. */
  version: number;
  name: string;
  /** As far as they go. */
  arguments: Json;
}

export interface UndoReply {
  turn: WireTurn;
  /** The last report that the server accepted. */
  report?: UndoReport;
  /** Why the undo didn't begin, or stopped early. The server gives one only for its own tools. */
  refusal?: UndoOutcome;
  /** If an edit has replaced `turn`: the turn whose `undoableCalls` now has the call. */
  edited?: WireTurn;
}

export interface Conversation {
  id: string;
  title: string;
  /** ISO 8601. */
  createdAt: string;
  updatedAt: string;
}
