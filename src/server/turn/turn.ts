import type { Json, JsonObject } from "../../base/json.js";
import type { Review } from "../../functions/run-call.js";
import type { JsonSchema } from "../../protocol/catalog.js";
import type { ErrorBody } from "../../protocol/errors.js";
import type {
  Feedback,
  StandingAction,
  UndoableCall,
  WireRegeneration,
} from "../../protocol/message-actions.js";
import type { QuestionBody } from "../../protocol/questions.js";
import type { UndoReport } from "../../protocol/undo.js";
import type { ContextEntry, Source, TurnStatus, Warning, WireCall } from "../../protocol/wire.js";
import type { DescribedFile } from "../files/file-store.js";
import type { AssistantMessage, Interrupt, Usage } from "../models/model.js";

/** A signed-in user. It is stored with an unfinished turn, so it must survive JSON. */
export interface User {
  id: string;
  [claim: string]: unknown;
}

/** Who makes a request. */
export interface Caller {
  /** A hash of the user's id or of the visitor's secret. */
  owner: string;
  user?: User;
  address?: string;
}

/** The page as it last described itself. */
export interface Page {
  journal: string;
  /** The hash of its catalog. */
  catalog: string;
  context: Record<string, ContextEntry>;
  /** Which calls of server tools it holds for a person: all, those that ask for it, or none. */
  reviews: "all" | "required" | "none";
}

/** What a call asks of a person. Each kind says what its answer is, and what comes of it. */
export type Ask = ApprovalAsk | QuestionAsk;

interface AskBase {
  /** From 0. It goes up when the person must be asked again, and an answer names its round. */
  round: number;
}

/** The tool runs once it has its answer. A refusal is the call's result. */
export interface ApprovalAsk extends AskBase, Review {
  kind: "approval";
  /** Kept after the call has finished, as the record of what was agreed to. */
  answer?: { approved: true; arguments?: Json; confirm?: true };
  /** The person's edit, if the review is of that and not of the call's own arguments. */
  edited?: Json;
  /** Whether this round is because what was approved has changed, and how many have been. */
  changed?: boolean;
  changes?: number;
  /** For the form in which a person edits the arguments. Dropped when the call finishes. */
  parameters?: JsonSchema;
  /** Why the tool refused the last edit, and how many it has refused. */
  problems?: string[];
  refusedEdits?: number;
}

/** Its answer is the call's result. */
export interface QuestionAsk extends AskBase {
  kind: "question";
  body: QuestionBody;
}

/** The last report of whoever runs a call's undo, or ran it. */
export interface UndoRecord extends UndoReport {
  /** When it came, in ms since 1970. */
  at: number;
  /** Its sender fell silent while it still had calls to undo. */
  interrupted?: boolean;
}

export interface Call extends Omit<WireCall, "state" | "approval" | "question" | "undo"> {
  /** `waiting` is for the answer to `ask`. A page's call is `pending` until its result arrives. */
  state: "waiting" | "pending" | "running" | "finished";
  ask?: Ask;
  /** Set for a call that an AG-UI agent runs itself, to its own id for it. We never run such a call. */
  agentCallId?: string;
  undo?: UndoRecord;
  /** For a server tool: what its `undo` will be given. Dropped once that begins. */
  undoInput?: string;
  /** While it runs: since when, in ms since 1970. `call-times.ts` sets these three. */
  startedAt?: number;
  /** Set once it has succeeded or failed, if it was seen to start. */
  durationMs?: number;
  /** Its page reported that it waited for a person. A server tool has `ask` instead. */
  wasAsked?: boolean;
}

/** One answer of the model, and what came of its calls. */
export interface Step {
  /** As they go back to the model. The nth call part is the nth of `calls`. */
  parts: AssistantMessage["parts"];
  calls: Call[];
  /** Identifies all that preceded it in its request. Its signed reasoning is valid only after that. */
  prefix: string;
  /** It goes to the model with the calls' results. */
  update?: PageUpdate;
  /** As in a `Preface`, if they changed while the step's calls ran. */
  undos?: string[];
  /** The provider refused the request with its results, so the model gets only their statuses. */
  refused?: boolean;
  /** The provider refused that request once, and a retry has sent the results again as they were. */
  wasResent?: boolean;
  /** An AG-UI agent's own calls, stored while its run went on. It doesn't count as a step taken. */
  isMidRun?: boolean;
  interrupts?: Interrupt[];
  /** The help pages that its text links to. */
  sources?: Source[];
  /** When it was recorded, in ms since 1970. */
  at: number;
}

/** One entry of the page's context, worded for the model. */
export interface ContextLine {
  key: string;
  /** The key and the entry's description. */
  label: string;
  /** Its data as JSON. */
  value: string;
}

/** A passage of a help page, as the model is shown it. */
export interface HelpMatch extends Source {
  /** For `read_docs`. */
  path: string;
  passage: string;
}

/** What the model gets beside a user's message. */
export interface Preface {
  /** The user's date and language. */
  now: string;
  /** All of the page's context. A request shows only the entries that are news. */
  context: ContextLine[];
  /** The lines that offer the message's best search matches. */
  matches: string[];
  /** Its best matches in the user's help pages, if they have any. */
  passages?: HelpMatch[];
  /** A line for each undo in the conversation so far. A request shows only those that are news. */
  undos?: string[];
}

/** The page after a step's calls, if it changed while they ran. */
export interface PageUpdate {
  /** The hash of its catalog. */
  catalog: string;
  /** The lines that announce how its functions changed. */
  functions: string[];
  /** All of its context, as in a `Preface`. */
  context: ContextLine[];
}

/** What the model is shown of a conversation. A turn inherits all but `cut` from the turn before. */
export interface HistoryWindow {
  /** The position of the oldest turn shown. */
  first: number;
  /** Counts the shortenings. */
  epoch: number;
  /** Turns before this position are shown without their large results and search matches. */
  clearedBefore?: number;
  /** Stands for the turns before position `before`. */
  summary?: { text: string; before: number };
  /** The little that is shown of the turns between the summary and `first`, after summarizing failed. */
  gap?: string;
  /** Whether any turn before `first` has a file. */
  hasEarlierFiles?: boolean;
  /** Of this turn's first `steps` steps, the last has its results cut to `bytes`, and the rest cleared. */
  cut?: { bytes: number; steps: number };
  /** The images and PDFs that are only named, by `FileView.key`. */
  withheld?: Record<string, Withheld>;
}

/** Why the model isn't shown a file. It may ask again for one of the last three kinds. */
export type Withheld = "unsupported" | "too-large" | "refused" | "failed" | "no-room" | "cleared";

/** The code of the warning that tells the user so. */
export const FILE_NOT_SHOWN = "file_not_shown";

/** A file is stored apart, and only described here. */
export type MessagePart = { type: "text"; text: string } | DescribedFile;

export interface PastAction extends StandingAction {
  /** These two are the start of their JSON, and missing where calls are counted together. */
  arguments?: string;
  result?: string;
}

export interface ReplacedCall extends UndoableCall {
  /** The revision of the call's own turn that this copy was made from. */
  revision: number;
  /** What the call has added to the edited turn's `standing`, which never changes. */
  stoodAtEdit: StandingAction[];
  /** What is left of that. */
  stands: StandingAction[];
}

export interface Regeneration extends WireRegeneration {
  /** While it is under way: what the turn goes back to unless the new answer is finished. */
  previous?: { status: TurnStatus; answer?: Step; warnings: Warning[] };
}

export interface StoredFeedback extends Feedback {
  /** AGO's widget offers these with a thumb down. */
  reasons?: string[];
}

/**
 * A user's message and all that follows from it. Nothing in it is changed in place: a transition
 * (see `transitions.ts`) gives a new turn, which shares all that stayed the same.
 */
export interface Turn {
  id: string;
  conversationId: string;
  owner: string;
  /** As the latest request about the turn identified them. Dropped when the turn ends. */
  user?: User;
  /** From `forUser`, and kept so that they stay the same in every step. Dropped along with `user`. */
  instructions?: string;
  tenant?: string;
  /** The counter that its tokens are charged to, beside the server's own. */
  account: string;
  position: number;
  /** The id of the turn before it. Turns from schema 1 lack it. */
  follows?: string;
  /** These three are in ms since 1970. */
  createdAt: number;
  /** When the model's first text came. Missing if the turn was stopped before that step was stored. */
  firstTextAt?: number;
  endedAt?: number;
  /** While it waits for its user: since when. `user-waits.ts` sets these two. */
  waitingSince?: number;
  /** The waits for its user that are over: all of them, and those before `firstTextAt`. */
  waited?: { totalMs: number; beforeTextMs: number };
  /** Grows with each stored transition, which is written only over the revision before it. */
  revision: number;
  status: TurnStatus;
  /** Grows whenever a server takes the turn up. Only the holder of the latest may write steps. */
  lease: number;
  /** Grows with every try at a model step, and tells that try's unfinished text from another's. */
  attempt: number;
  /** How often the current step has been taken over from a silent server. */
  takeovers: number;
  /** What the user sent. */
  message: MessagePart[];
  preface: Preface;
  /** The catalogs that the turn's tools and system prompt are made from. */
  setup: { page: string; server: string; hasHelp?: boolean };
  page: Page;
  window: HistoryWindow;
  steps: Step[];
  /** How many of the steps came before the last retry, and so don't count towards the limit. */
  stepsBeforeRetry?: number;
  /** An AG-UI agent's run has begun and not finished. In a turn that has ended, it was cut off. */
  isRunOpen?: boolean;
  /** For each retry after such a run, how many steps came before it. */
  resumedAt?: number[];
  /** The `sequence` of the page's latest progress report. */
  reported?: number;
  usage: Required<Usage>;
  /** By the model's id. Turns from schema 1 lack it, so read it with `tokensByModel`. */
  usageByModel?: Record<string, Required<Usage>>;
  /** What `usage` was when the turn was last taken up again, by a retry or a regeneration. */
  usageAtReopening?: Required<Usage>;
  warnings: Warning[];
  error?: ErrorBody;
  /** For an edited message: what the turns that it replaced have done. */
  standing?: PastAction[];
  /** Those of their calls that could still be undone. */
  replacedCalls?: ReplacedCall[];
  regeneration?: Regeneration;
  feedback?: StoredFeedback;
  /** Earlier answers that got feedback and were then written again. */
  ratedAnswers?: { text: string; feedback: StoredFeedback }[];
  /** Whatever the protocol that started the turn needs to remember. */
  extra?: JsonObject;
  /** The span that the turn's later spans hang from. */
  trace?: { traceId: string; spanId: string; traceFlags: number };
}

export function messageText({ message }: Pick<Turn, "message">): string {
  return message.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

export function messageFiles({ message }: Pick<Turn, "message">): DescribedFile[] {
  return message.filter((part) => part.type === "file");
}

/** A message in words: its text, or else the names of its files. */
export function messageLabel(turn: Pick<Turn, "message">): string {
  const names = messageFiles(turn).map(({ name }) => name);
  return messageText(turn).trim() || names.join(", ");
}

export function stepText({ parts }: Pick<Step, "parts">): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export function stepReasoning({ parts }: Pick<Step, "parts">): string {
  const texts = parts.map((part) => (part.type === "reasoning" ? part.text.trim() : ""));
  return texts.filter(Boolean).join("\n\n");
}

export function countCalls({ steps }: Pick<Turn, "steps">): number {
  return steps.reduce((count, step) => count + step.calls.length, 0);
}

/** The steps that count towards `limits.steps`. */
export function stepsTaken(turn: Turn): number {
  return turn.steps.slice(turn.stepsBeforeRetry).filter(({ isMidRun }) => !isMidRun).length;
}

const REFUSALS = ["model_rejected", "model_filtered", "context_overflow"];

/** Whether the turn failed over what its last request held, which would be refused again. */
export function wasRefused(turn: Turn): boolean {
  return REFUSALS.includes(turn.error?.code ?? "");
}

/** Whether a provider refused the request that added this step's results. */
export function isRefusedStep(turn: Turn, step: Step): boolean {
  if (step.refused) return true;
  return wasRefused(turn) && step === turn.steps.findLast(({ calls }) => calls.length > 0);
}

/** The calls that have no result yet. Only the last step can have any. */
export function openCalls(turn: Turn): Call[] {
  return turn.steps.at(-1)?.calls.filter(({ state }) => state !== "finished") ?? [];
}

export function approvalOf({ ask }: Call): ApprovalAsk | undefined {
  return ask?.kind === "approval" ? ask : undefined;
}

export function waitsForPage(call: Call): boolean {
  return call.state === "waiting" || (call.runsOn === "page" && call.state === "pending");
}

/** Whether a waiting turn has all the answers that it waits for. */
export function isReady(turn: Turn): boolean {
  return turn.status === "WAITING" && !openCalls(turn).some(waitsForPage);
}

export function callId(turnId: string, index: number): string {
  return `${turnId}_${index}`;
}

export function turnIdOfCall(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf("_")));
}
