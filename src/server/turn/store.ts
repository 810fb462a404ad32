import type { Conversation } from "../../protocol/wire.js";
import type { FileStore } from "../files/file-store.js";
import type { Records } from "./records.js";
import type { Turn } from "./turn.js";
import type { UndoNote } from "./undo-notes.js";

export interface StoredTurn {
  turn: Turn;
  /** The last checkpoint of the text that the current attempt is writing. */
  draft: string;
  /** Its lease, or its wait for the page, has run out by the database's clock. */
  overdue: boolean;
  /** The id of the turn whose edited message took this one out of its conversation. */
  replacedBy?: string;
}

export interface Checkpoint {
  turnId: string;
  lease: number;
  attempt: number;
  draft: string;
}

export interface TurnSize {
  position: number;
  /** As it is stored. */
  bytes: number;
}

export interface TurnVersion {
  id: string;
  revision: number;
}

export interface Counter {
  key: string;
  amount: number;
  /** In ms since 1970. */
  expiresAt: number;
  /** What the total is held to, or 0. It may come from `forUser`, so the console reads it here. */
  limit: number;
}

/**
 * What the engine needs from a database. Each method rejects with `UnavailableError` if it is away.
 * A write takes effect whole or not at all, and a deletion does so for each conversation.
 */
export interface Store extends FileStore {
  records: Records;

  getTurn(id: string): Promise<StoredTurn | undefined>;
  latestTurn(conversationId: string): Promise<StoredTurn | undefined>;
  /** In order, from position `from` up to but not including `to`. */
  listTurns(conversationId: string, from: number, to?: number): Promise<Turn[]>;
  /**
   * False if its id or its position is taken, or the turn before it is unfinished. The turn at
   * position 0 makes the conversation. It binds its message's files.
   */
  insertTurn(turn: Turn, dueInMs: number | null): Promise<boolean>;
  /** `insertTurn` in place of the turns from its position on. False unless those are `replaced`. */
  replaceTurns(turn: Turn, dueInMs: number | null, replaced: TurnVersion[]): Promise<boolean>;
  /** False unless the stored revision is the one before `turn`'s. An undefined deadline is kept. */
  updateTurn(turn: Turn, dueInMs: number | null | undefined): Promise<boolean>;
  /** `updateTurn` for a turn that had ended. Also false once a later turn exists. */
  reopenTurn(turn: Turn, dueInMs: number | null): Promise<boolean>;
  /** Saves unfinished text and renews leases. Returns the ids of the turns whose lease is lost. */
  checkpoint(checkpoints: Checkpoint[], dueInMs: number): Promise<string[]>;
  overdueTurnIds(): Promise<string[]>;
  /** Of all the conversation's turns, replaced ones included. It reads none of the turns themselves. */
  listUndoNotes(conversationId: string): Promise<UndoNote[]>;
  /** Hints that another server changed a turn. Any hint may be lost. */
  onChange(listener: (turnId: string) => void): void;

  getConversation(owner: string, id: string): Promise<Conversation | undefined>;
  listConversations(
    owner: string,
    page: { limit: number; offset: number },
  ): Promise<Conversation[]>;
  countConversations(owner: string): Promise<number>;
  /** In order, from position `from` on. It reads none of the turns themselves. */
  listTurnSizes(conversationId: string, from: number): Promise<TurnSize[]>;
  /** The same for the turns before position `to`. */
  listTurnVersions(conversationId: string, to: number): Promise<TurnVersion[]>;
  /** Of all owners, the latest first, and those that an edit replaced too. */
  listRatedTurns(limit: number, before?: Pick<Turn, "createdAt" | "id">): Promise<Turn[]>;
  renameConversation(owner: string, id: string, title: string): Promise<void>;
  /** These two return the ids of the unfinished turns that they deleted. */
  deleteConversation(id: string): Promise<string[]>;
  /** With a tenant, only the owner's conversations in that tenant go, along with their files. */
  deleteOwner(owner: string, tenant?: string): Promise<string[]>;

  /** The hash of the catalog that an owner stored under `key`. */
  findCatalog(owner: string, key: string): Promise<string | undefined>;
  readCatalog(hash: string): Promise<string | undefined>;
  /** Keeps the owner's `keep` most recently used catalogs. True if nobody had stored this one. */
  saveCatalog(
    catalog: { owner: string; key: string; hash: string; json: string },
    keep: number,
  ): Promise<boolean>;

  /** Those that are stored, by the hash of their model and text. */
  readVectors(hashes: string[]): Promise<Map<string, Int8Array>>;
  saveVectors(vectors: Map<string, Int8Array>): Promise<void>;

  /** Adds to each counter, and returns the totals by key. */
  count(counters: Counter[]): Promise<Map<string, number>>;
  /** The totals of those of the counters that haven't expired by `now`. */
  readCounters(keys: string[], now: number): Promise<Map<string, number>>;
  /** Deletes expired counters and files, unused catalogs and, if an age is given, idle conversations. */
  prune(retentionMs: number | undefined): Promise<void>;
  /** Mends deadlines and times that were written while the database's clock was ahead. */
  pullBackTimes(limits: { leaseMs: number; waitingMs: number }): Promise<void>;
  ping(): Promise<void>;
  /** Rejects unless the database can be both read and written. */
  checkHealth(): Promise<void>;
  close(): Promise<void>;
}
