import type { AgentClient } from "../client/agent-client.js";
import type { Invocation, Message, Snapshot } from "../client/snapshot.js";
import { type CallStatus, type CallView, isFinished } from "../functions/call-view.js";

/** The oldest rows make way beyond this, so that a long script costs no more than a short one. */
const KEPT_ROWS = 300;

/** A turn or a call. Its times are on the `performance` clock, as this page saw them. */
export interface Row extends Pick<CallView, "progress" | "code" | "error" | "logs"> {
  id: string;
  kind: "turn" | "call";
  /** A function's name, or the message that began a turn. */
  label: string;
  turnId?: string;
  /** Where a call stands among the parts of its turn. A script's own calls have none. */
  position?: number;
  status: CallStatus;
  arguments?: unknown;
  result?: unknown;
  startedAt: number;
  endedAt?: number;
  /** The page never saw it run: the server answered it, or it ended before its turn came. */
  untimed?: boolean;
  /** When it waited for a person. */
  held?: { from: number; until?: number };
}

type Call = Omit<Invocation, "conversationId">;

const TURN_ENDINGS: Partial<Record<Message["status"], CallStatus>> = {
  DONE: "success",
  ERROR: "error",
  CANCELED: "cancelled",
};

/** Records what a client does. Events give every call on the page, the snapshot the rest of a turn. */
export class Timeline {
  readonly rows = new Map<string, Row>();
  /** The latest turn, and the calls of it that have had a row, which may since have been dropped. */
  #turn: { row: Row; seen: Set<string> } | undefined;

  /** Returns a function that stops the recording. */
  record(client: AgentClient, onChange: () => void): () => void {
    const readSnapshot = (): void => {
      this.#read(client.getSnapshot());
      onChange();
    };
    const on: AgentClient["on"] = (event, listener) =>
      client.on(event, (payload) => {
        listener(payload);
        onChange();
      });
    const unsubscribers = [
      client.subscribe(readSnapshot),
      on("function:invoke", (call) => {
        // A server tool may have ended before the page heard of it, which only the snapshot shows.
        const isPages = client
          .getCatalog()
          .functions.some(({ name }) => name === call.functionName);
        if (!isPages) this.#read(client.getSnapshot());
        this.#start(call);
      }),
      on("function:progress", (call) => this.#change(call.invocationId, call)),
      on("function:result", (call) => this.#change(call.invocationId, call)),
      // A turn may end in a conversation that is no longer the open one.
      on("message:complete", (message) => this.#readTurn(message)),
      on("user:change", () => this.rows.clear()),
    ];
    readSnapshot();
    return () => {
      for (const unsubscribe of unsubscribers) unsubscribe();
    };
  }

  /** A call that waited behind others already has a row, and its time counts from now. */
  #start(call: Call): void {
    const row = this.rows.get(call.invocationId) ?? this.#addCall(call);
    if (row.status !== "pending") return;
    row.status = "running";
    row.startedAt = performance.now();
  }

  #addCall({ invocationId: id, functionName: label, arguments: args }: Call): Row {
    const turn = this.#turn && id.startsWith(this.#turn.row.id) ? this.#turn : undefined;
    turn?.seen.add(id);
    const turnId = turn?.row.id;
    return this.#add({ id, kind: "call", label, turnId, arguments: args, status: "pending" });
  }

  #add(fields: Omit<Row, "startedAt">): Row {
    const row = { ...fields, startedAt: performance.now() };
    this.rows.set(row.id, row);
    if (this.rows.size > KEPT_ROWS) {
      const rows = [...this.rows.values()];
      const oldest = rows.find(({ endedAt }) => endedAt !== undefined) ?? rows[0];
      this.rows.delete((oldest as Row).id);
    }
    return row;
  }

  #change(id: string, change: Partial<Omit<Row, "id">>): void {
    const row = this.rows.get(id);
    if (!row) return;
    const { status, progress, result, code, error, logs } = change;
    const given = Object.entries({ progress, result, code, error, logs });
    Object.assign(row, Object.fromEntries(given.filter(([, value]) => value !== undefined)));
    if (!status || !isFinished(status)) return;
    if (row.status === "pending") row.untimed = true;
    row.status = status;
    row.endedAt ??= performance.now();
    if (row.held) row.held.until ??= row.endedAt;
  }

  #read({ messages, approvals }: Snapshot): void {
    const current = this.#turn?.row.id;
    const known = current && messages.findLast(({ id }) => id === current);
    if (known) this.#readTurn(known);
    const index = messages.findLastIndex(({ role }) => role === "assistant");
    const last = messages[index];
    if (last?.status === "IN_PROGRESS" && last.id !== current) {
      const label = messages[index - 1]?.content ?? "";
      const row = this.#add({ id: last.id, kind: "turn", label, status: "running" });
      this.#turn = { row, seen: new Set() };
      this.#readTurn(last);
    }

    this.#readApprovals(new Set(approvals.map(({ invocationId }) => invocationId)));
  }

  #readApprovals(waiting: Set<string>): void {
    for (const row of this.rows.values()) {
      if (waiting.has(row.id) && row.endedAt === undefined) {
        // A call may be asked about a second time, which extends its wait.
        row.held = { from: row.held?.from ?? performance.now() };
        row.status = "awaiting-approval";
      } else if (row.held && row.status === "awaiting-approval") {
        row.held.until = performance.now();
        row.status = "running";
      }
    }
  }

  #readTurn({ id, parts, status, error }: Message): void {
    const turn = this.#turn?.row.id === id ? this.#turn : undefined;
    // A retry or a regeneration takes an ended turn up again.
    if (turn && status === "IN_PROGRESS")
      Object.assign(turn.row, { status: "running", endedAt: undefined, error: undefined });
    for (const [position, part] of parts.entries()) {
      if (part.type !== "call" || part.call.status === "streaming") continue;
      const { call } = part;
      if (turn && !turn.seen.has(call.invocationId)) this.#addCall(call);
      const row = this.rows.get(call.invocationId);
      if (!row) continue;
      row.position = position;
      if (call.status === "running") this.#start(call);
      this.#change(call.invocationId, call);
    }
    this.#change(id, { status: TURN_ENDINGS[status], error: error?.message });
  }
}
