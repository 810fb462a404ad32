import { toError } from "../../base/to-error.js";
import type { Logger } from "../base/logger.js";
import type { Records } from "../turn/records.js";
import type { Store } from "../turn/store.js";
import type { DeletionQueries } from "./deletion-queries.js";
import type { HealthQueries } from "./health-queries.js";
import type { LedgerQueries } from "./ledger/ledger.js";

type Operation =
  keyof Store | keyof Records | keyof LedgerQueries | keyof DeletionQueries | keyof HealthQueries;

/** Writes that need new space. A full disk may still take others, which rewrite a row or delete. */
const GROWING_WRITES: Operation[] = ["insertTurn", "replaceTurns", "insertFile", "tryLargeWrite"];

const WRITES: Operation[] = [
  ...GROWING_WRITES,
  "updateTurn",
  "reopenTurn",
  "checkpoint",
  "saveCatalog",
  "bindFiles",
  "deleteUnboundFile",
  "count",
  "renameConversation",
  "deleteConversation",
  "deleteOwner",
  "finishDeletions",
  "prune",
  "pullBackTimes",
];

const READ_FAILED =
  "the database failed, and requests get 503 until it is back; check that it runs and can be reached";
const WRITE_FAILED =
  "the database can't be written to, and messages get 503 until it can; check that it runs, has disk space and isn't read-only";

/** Follows the database's failures, and logs each reason once for as long as the trouble lasts. */
export class FailureLog {
  /** Whether a write has failed, and none that needs new space has succeeded since. */
  writesFail = false;
  readonly #reasons = new Set<string>();
  readonly #logger: Logger;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  failed(operation: Operation, error: unknown): void {
    const isWrite = WRITES.includes(operation);
    this.writesFail ||= isWrite;
    const reason = toError(error).message || String((error as { code?: string }).code);
    if (this.#reasons.has(reason)) return;
    this.#reasons.add(reason);
    this.#logger.error({ operation, reason }, isWrite ? WRITE_FAILED : READ_FAILED);
  }

  succeeded(operation: Operation): void {
    // Reads go on working on a full disk, so they don't show that it is over.
    if (this.#reasons.size === 0 || (this.writesFail && !GROWING_WRITES.includes(operation)))
      return;
    this.writesFail = false;
    this.#reasons.clear();
    this.#logger.info({}, "the database is back");
  }
}
