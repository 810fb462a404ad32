// What the console's routes take and give. `docs/console.md` lists the routes.
// Times are ISO 8601, durations are in ms, and a day is a UTC day written as `2027-03-04`.
import type { Json } from "../base/json.js";
import type { ErrorBody } from "./errors.js";
import type { Feedback } from "./message-actions.js";
import type { TurnStatus, Warning } from "./wire.js";

export const CONSOLE_PREFIX = "/console";

/** `GET api/session`: what the person who asks may see. */
export interface ConsoleSession {
  /** Set if they see only this tenant. */
  tenant?: string;
  /** Set if the owner has given prices, as an ISO 4217 code. */
  currency?: string;
  today: string;
  /** The day of the oldest turn that they can see. Missing while there is none. */
  firstDay?: string;
  /** The tenants to offer in a filter, up to 200. Empty for a tenant's staff. */
  tenants: string[];
  /** True while turns that were stored earlier are still being added to the figures. */
  isCatchingUp: boolean;
  /** While it catches up with a database's older turns: how many have been added, of those found so far. */
  progress?: { done: number; total: number };
}

/** The query of every view. Both days count. By default it is the last 30 days, and all tenants. */
export interface Scope {
  from: string;
  to: string;
  tenant?: string;
}

export interface ConsoleUser {
  /** What their conversations are stored under. */
  hash: string;
  /** Missing for a visitor, and for a user who hasn't written since the console was turned on. */
  id?: string;
}

export type Ending = "DONE" | "CANCELED" | "ERROR";

/** Approximate, since they are read from a histogram. */
export interface Durations {
  median: number;
  p95: number;
}

export interface Tokens {
  /** Includes the cached ones. */
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
}

export interface ModelTokens extends Tokens {
  /** Empty for turns that didn't record their model. */
  model: string;
  /** Missing if the model has no price. */
  cost?: number;
}

export interface Figures extends Tokens {
  turns: number;
  /** Those whose turns are still stored. Each counts once, however many days they wrote on. */
  users: number;
  endings: Record<Ending, number>;
  feedback: { up: number; down: number };
  /** From the user's message, without waits for the user. Missing where no turn has one. */
  timeToFirstText?: Durations;
  timeToAnswer?: Durations;
  models: ModelTokens[];
  /** The sum over those of `models` that have a price. Missing if none has. */
  cost?: number;
}

export interface DayFigures extends Figures {
  day: string;
}

export interface CodeCount {
  code: string;
  count: number;
}

/** `GET api/overview` */
export interface Overview {
  totals: Figures;
  /** Every day of the range, oldest first. */
  days: DayFigures[];
  /** Why turns ended as `ERROR`, the most common first. */
  errors: CodeCount[];
}

/** `GET api/budgets?tenant&user` gives `{ budgets }`: the daily budgets that are on, as they stand now. */
export interface Budget {
  /** The limit that sets it, such as `tokensPerDay`. */
  setting: string;
  counts: "tokens" | "storedBytes";
  /** Whose use it counts. */
  of: "server" | "tenant" | "all-tenants" | "visitors" | "user";
  /** Names the tenant, where the budgets of several are listed. */
  tenant?: string;
  limit: number;
  used: number;
  left: number;
  resetsAt: string;
}

export const GAP_KINDS = [
  "unknown-function",
  "fruitless-search",
  "page-control",
  "thumbs-down",
] as const;
export type GapKind = (typeof GAP_KINDS)[number];

/** The filters that a conversation meets through one of its turns. */
export interface TurnFilter {
  /** Words, all of which it must have. */
  q?: string;
  ending?: Ending;
  feedback?: Feedback["rating"];
  /** The name of a function that it called. */
  function?: string;
  /** The code with which a turn or a call failed. With `function`, a call of that function. */
  failure?: string;
  /** These two name a `Gap`, and go together. */
  gapKind?: GapKind;
  gapKey?: string;
}

/** The query of `GET api/conversations`. A conversation is listed if it matches every filter. */
export interface ConversationFilter extends Scope, TurnFilter {
  /** A user's id or hash. */
  user?: string;
  /** The `next` of the page before. */
  cursor?: string;
  /** From 1 to 200, by default 50. */
  limit: number;
}

export interface ConversationSummary {
  id: string;
  title: string;
  user: ConsoleUser;
  tenant?: string;
  createdAt: string;
  updatedAt: string;
  turns: number;
  /** That of its last turn. */
  status: TurnStatus;
  /** How many of its turns ended as `ERROR`. */
  failures: number;
  feedback: { up: number; down: number };
}

/** `GET api/conversations`, the latest first. */
export interface ConversationPage {
  conversations: ConversationSummary[];
  /** Set if there may be more, also on a page that is short or empty. */
  next?: string;
  /** Set if the search stopped at this time before the page was full. `next` goes on from there. */
  searchedBackTo?: string;
}

/** The turn of a conversation that fits the filters best. */
export interface TurnMatch {
  conversationId: string;
  turnId: string;
  /** The passage that has the words of `q`, or else the start of the user's message. */
  text: string;
}

/** `GET api/matches?conversations=ID,ID`, with a `TurnFilter`. Only a conversation's latest turns are read, so it may have none. */
export interface MatchList {
  matches: TurnMatch[];
}

export interface FunctionFigures {
  name: string;
  description?: string;
  runsOn?: "page" | "server";
  /** Those that scripts made count too. It is 0 for a function that was offered and never called. */
  calls: number;
  failures: number;
  /** The most common first, as are the fields. */
  failuresByCode: CodeCount[];
  invalidFields: { field: string; count: number }[];
  declines: number;
  undos: number;
  /** Missing where no call was timed. */
  time?: Durations;
}

/** `GET api/functions`, the most called first. */
export interface FunctionList {
  functions: FunctionFigures[];
}

/** Turns that point to one thing that is missing. */
export interface Gap {
  kind: GapKind;
  /** With `kind`, it finds all the gap's conversations. */
  key: string;
  /** What they have in common, such as the function's name or the search's words. */
  label: string;
  count: number;
  /** The latest few. `text` is the start of the user's message. */
  examples: { conversationId: string; turnId: string; text: string; comment?: string }[];
}

/** `GET api/gaps`: the largest of each kind, the largest first. */
export interface GapList {
  gaps: Gap[];
}

export interface CallDetails {
  runsOn: "page" | "server";
  /** When the model had written it. */
  calledAt?: string;
  /** How long it took. Missing if that wasn't recorded. */
  durationMs?: number;
  /** Set if a person was asked. `edited` is approved with other arguments, and `unanswered` means that the turn ended first. */
  approval?: "waiting" | "approved" | "edited" | "declined" | "unanswered";
  /** What they were asked, where that was stored. */
  approvalQuestion?: string;
  /** What the model was told in place of the result. */
  modelOutput?: Json;
}

export interface ContextSeen {
  key: string;
  /** The key and the entry's description. */
  label: string;
  /** Its data as JSON. */
  value: string;
}

/** `Message` is the client's. In JSON, its `error` is a plain `ErrorBody`. */
export interface TranscriptTurn<Message> {
  id: string;
  position: number;
  /** Set if an edit took this turn out of the conversation: the id of the turn that took its place. */
  replacedBy?: string;
  status: TurnStatus;
  error?: ErrorBody;
  warnings: Warning[];
  /** The user's message and the answer. A script's code and calls are in its call's part. */
  messages: [Message, Message];
  /** By `invocationId`. */
  calls: Record<string, CallDetails>;
  /** What the model was given beside the user's message. */
  context: {
    /** The user's date and language. */
    now: string;
    entries: ContextSeen[];
    /** The functions that the message's words matched, as they were offered. */
    matches: string[];
    /** The passages of help pages that they matched. */
    passages: { title: string; path: string; passage: string }[];
    /** What stood for the turns that no longer fitted. */
    summary?: string;
    /** How the page changed while calls ran. `afterCall` is the id of the step's last call. */
    updates: { afterCall: string; entries: ContextSeen[]; functions: string[] }[];
  };
  /** Earlier answers that got feedback and were then written again. */
  ratedAnswers: { text: string; feedback: Feedback }[];
  timeToFirstText?: number;
  timeToAnswer?: number;
  usage: Tokens;
  models: ModelTokens[];
  cost?: number;
}

/** `GET api/conversations/:id?cursor` */
export interface Transcript<Message> {
  conversation: Pick<
    ConversationSummary,
    "id" | "title" | "user" | "tenant" | "createdAt" | "updatedAt"
  >;
  /** In the order in which they were sent, the replaced ones included. */
  turns: TranscriptTurn<Message>[];
  /** Set if there are more turns: the `cursor` that gives them. */
  next?: string;
}

/** `GET api/conversations/:id/turns/:turnId/case` */
export interface SavedCase {
  fileName: string;
  /** A whole file for `pagehand eval`. */
  yaml: string;
  /** What a person should check or fill in. The file opens with the same, as comments. */
  notes: string[];
}

/** `GET api/users/:user`, by their id or hash, and what `DELETE` of the same has deleted. */
export interface UserSummary {
  user: ConsoleUser;
  conversations: number;
  files: number;
}
