import type { Json } from "../base/json.js";
import type { CallView } from "../functions/call-view.js";
import type { PageActions } from "../functions/page-actions.js";
import type { JsonSchema } from "../protocol/catalog.js";
import type { AgentError } from "../protocol/errors.js";
import type { FilePart, FileRules } from "../protocol/files.js";
import type { Feedback, StandingAction, UndoableCall } from "../protocol/message-actions.js";
import type { QuestionBody } from "../protocol/questions.js";
import type { Source } from "../protocol/wire.js";

/** All that a UI shows. It is immutable, and what didn't change keeps its identity. */
export interface Snapshot {
  conversationId: string | undefined;
  messages: readonly Message[];
  /** `loading`: the history is being fetched. `working` covers a whole turn, its calls included. */
  status: "idle" | "loading" | "working" | "awaiting-approval" | "awaiting-answer";
  /** True while the server can't be reached. The client keeps trying. */
  offline: boolean;
  /** Why the answer is taking a while: the model is `slow` to go on, or the server is `busy`. */
  notice?: "slow" | "busy";
  /**
   * Set while the turn in progress is another tab's. `closed` means that this tab has gone, and
   * that `continueHere()` takes the turn over.
   */
  elsewhere?: "working" | "closed";
  /** This tab's unfinished turns in other conversations. `awaiting-approval` covers questions too. */
  background?: readonly { conversationId: string; status: "working" | "awaiting-approval" }[];
  /** The calls that wait for a person, oldest first, except those of other conversations. */
  approvals: readonly Approval[];
  /** The open conversation's questions that wait for an answer, oldest first. */
  questions: readonly Question[];
  /** The files that `attach()` has gathered for the next message. */
  attachments: readonly Attachment[];
  /** Why the last turn failed or the history didn't load. The next message clears it. */
  error: AgentError | undefined;
}

/** What a view shows before it has a client. A server renders it too, so hydration starts from it. */
export const EMPTY_SNAPSHOT: Snapshot = {
  conversationId: undefined,
  messages: [],
  status: "idle",
  offline: false,
  approvals: [],
  questions: [],
  attachments: [],
  error: undefined,
};

/** A user's message is `QUEUED` while an earlier turn runs, and otherwise `DONE`. */
export type MessageStatus = "QUEUED" | "IN_PROGRESS" | "DONE" | "CANCELED" | "ERROR";

/** A turn is one user message and one assistant message. */
export interface Message {
  id: string;
  conversationId: string;
  role: "user" | "assistant";
  /** All its text. */
  content: string;
  status: MessageStatus;
  /** Its text, files and calls, in order. */
  parts: readonly MessagePart[];
  /** ISO 8601. */
  createdAt: string;
  /** On a user's message: the server doesn't have it yet, or has refused it. */
  unsent?: boolean;
  /** On an edit that is `unsent`: the id of the message that it is to replace. */
  replaces?: string;
  /** On a user's message whose files are on their way: from 0 to 100. */
  uploadProgress?: number;
  /** On a user's message: the ids of the turn's files that the model couldn't be shown. */
  unseenFiles?: readonly string[];
  /** On an edited message: what had been done in the turns that it replaced, and still stands. */
  standingActions?: readonly StandingAction[];
  /** On an edited message: the calls of those turns that could still be undone at the edit. */
  undoableCalls?: readonly UndoableCall[];
  /** On an answer: what the user thinks of it. */
  feedback?: Feedback;
  /** On an answer: the help pages that it links to, each once. */
  sources?: readonly Source[];
  /** On an answer: it was cut off at the model's output limit. */
  truncated?: boolean;
  /** Set when the status is `ERROR`. */
  error?: AgentError;
}

/** A file that waits for its message. */
export interface Attachment extends FilePart {
  status: "uploading" | "ready" | "failed";
  /** From 0 to 100, where the browser tells. */
  progress?: number;
  /** The model can't take this kind of file, and will be told only its name. */
  unseen?: boolean;
  /** Why it failed, and the server's limits for wording that. */
  error?: AgentError;
  rules?: FileRules;
}

export type MessagePart =
  | FilePart
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  | { type: "call"; call: CallView };

export interface Invocation {
  invocationId: string;
  functionName: string;
  arguments: Json;
  /** Undefined for a call made outside any conversation, such as from the inspector. */
  conversationId: string | undefined;
}

export interface Approval extends Invocation {
  /** Set if a person has edited the arguments: the model's. `arguments` is then their edit. */
  proposed?: Invocation["arguments"];
  /** What the function's `confirm` asks about `arguments`. */
  question?: string;
  description?: string;
  /** The function's schema, for a form in which the arguments can be edited. */
  parameters?: JsonSchema;
  /** The call was approved with edited arguments, and its function refused those for these reasons. */
  problems?: readonly string[];
  /** The person was asked about this call before, but what they were shown has changed since. */
  changed?: boolean;
  /** The script that makes the call. One answer can cover the rest of its calls to this function. */
  scriptId?: string;
  /** For `actOnPage`: its actions by name. One answer can cover the rest of the turn's. */
  onPage?: PageActions;
}

/** What the model asks with `ask_user`. Any text answers it, whatever else it offers. */
export interface Question extends QuestionBody {
  invocationId: string;
  conversationId: string;
}
