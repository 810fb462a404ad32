import { conflict } from "../base/errors.js";
import type { Turn } from "./turn.js";

/**
 * Throws unless a user who now has `tenant` may go on from this turn. What was said in one tenant
 * must not reach the model, the tools or the records of another.
 */
export function checkTenant(
  turn: Pick<Turn, "tenant"> | undefined,
  tenant: string | undefined,
): void {
  if (turn?.tenant === undefined || turn.tenant === tenant) return;
  throw conflict(
    "tenant_changed",
    "This conversation belongs to another organization. Please start a new one.",
  );
}
