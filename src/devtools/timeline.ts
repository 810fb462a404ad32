import type { AgentClient } from "../client/agent-client.js";
import type { Invocation, Message, Snapshot } from "../client/snapshot.js";
import { type CallStatus, type CallView, isFinished } from "../protocol/call-view.js";

/** The oldest rows make way beyond this, so that a long script costs no more than a short one. */
export const KEPT_ROWS = 300;

/** A turn or a call. Its times are on the `performance` clock, as this page saw them. */
export interface Row extends Pick<CallView, "progress" | "code" | "error" | "logs"> {
  id: string;
  kind: "turn" | "call";
  /** A function's name, or the message that began a turn. */
  label: string;
  turnId?: string;
  status: CallStatus;
  arguments?: unknown;
  result?: unknown;
  startedAt: number;
  endedAt?: number;
  /** It had already ended when the page heard of it, as the server's own calls have. */
  untimed?: boolean;
  /** When it waited for a person. */
  held?: { from: number; until?: number };
}

const TURN_ENDINGS: Partial<Record<Message["status"], CallStatus>> = {
  DONE: "success",
  ERROR: "error",
  CANCELED: "cancelled",
};

/** Records what a client does. Events give every call on the page, the snapshot the rest of a turn. */
export class Timeline {
  readonly rows = new Map<string, Row>();
  #turn: { row: Row; seen: Set<string> } | undefined;

  /** Returns a function that stops the recording. */
  record(client: AgentClient, onChange: () => void): () => void {
    const thenShow =
      <Payload>(listener: (payload: Payload) => void) =>
      (payload: Payload): void => {
        listener(payload);
        onChange();
      };
    const read = thenShow<void>(() => this.#read(client.getSnapshot()));
    const undo = [
      client.subscribe(read),
      client.on(
        "function:invoke",
        thenShow((call) => this.#start(call)),
      ),
      client.on(
        "function:progress",
        thenShow((call) => this.#change(call.invocationId, call)),
      ),
      client.on(
        "function:result",
        thenShow((call) => this.#change(call.invocationId, call)),
      ),
      // A turn may end in a conversation that is no longer the open one.
      client.on(
        "message:complete",
        thenShow((message) => this.#readTurn(message)),
      ),
      client.on(
        "user:change",
        thenShow(() => this.rows.clear()),
      ),
    ];
    read();
    return () => {
      for (const stop of undo) stop();
    };
  }

  #start({
    invocationId: id,
    functionName,
    arguments: args,
  }: Omit<Invocation, "conversationId">): Row {
    const turn = this.#turn && id.startsWith(this.#turn.row.id) ? this.#turn : undefined;
    turn?.seen.add(id);
    const status = "running";
    return this.#add({
      id,
      kind: "call",
      label: functionName,
      turnId: turn?.row.id,
      arguments: args,
      status,
    });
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

    const waiting = new Set(approvals.map(({ invocationId }) => invocationId));
    for (const row of this.rows.values()) {
      if (waiting.has(row.id) && row.endedAt === undefined) {
        row.held ??= { from: performance.now() };
        row.status = "awaiting-approval";
      } else if (row.held && row.status === "awaiting-approval") {
        row.held.until = performance.now();
        row.status = "running";
      }
    }
  }

  #readTurn({ id, parts, status, error }: Message): void {
    const turn = this.#turn?.row.id === id ? this.#turn : undefined;
    for (const part of parts) {
      if (part.type !== "call" || part.call.status === "pending") continue;
      const { call } = part;
      if (turn && !turn.seen.has(call.invocationId))
        this.#start(call).untimed = isFinished(call.status);
      this.#change(call.invocationId, call);
    }
    this.#change(id, { status: TURN_ENDINGS[status], error: error?.message });
  }
}
