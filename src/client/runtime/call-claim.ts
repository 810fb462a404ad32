import { randomId } from "../../base/random-id.js";
import { failed, interrupted, type Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import { Journal } from "../calls/journal.js";
import type { TurnDriver } from "./turn-driver.js";

/** The outcome of a call that an earlier page or another tab finished or may have started. */
export async function earlierOutcome(
  driver: TurnDriver,
  call: WireCall,
  mayRepeat: boolean,
): Promise<Outcome | undefined> {
  const records = await driver.journal.read();
  // A lost journal can vouch for no call. The turn's later steps get the stamp of a new one.
  if (!records) driver.journal = Journal.inMemory();
  const record = records?.[call.id];
  if (record?.outcome) return record.outcome;
  const started = record && !driver.entry.released.includes(record.token);
  return !mayRepeat && (started || call.journal !== driver.journal.id) ? interrupted() : undefined;
}

/** Resolves undefined when this page alone may start the call, which it must then do at once. */
export async function claimCall(driver: TurnDriver, call: WireCall): Promise<Outcome | undefined> {
  const { entry, life, signal, services } = driver;
  await services.lifecycle.staying(signal);

  // If the page goes away before the handler starts, the next one may take the claim over.
  const token = randomId();
  const release = (): number => entry.released.push(token);
  life.addEventListener("abort", release);
  try {
    if (call.journal !== driver.journal.id) return journalFailed();
    const won = await driver.journal.claim(call.id, token, entry.released).catch(() => undefined);
    if (won === undefined) {
      driver.journal = Journal.inMemory();
      return journalFailed();
    }
    if (!won) return (await earlierOutcome(driver, call, false)) ?? interrupted();
    await services.lifecycle.staying(signal);
    return undefined;
  } finally {
    life.removeEventListener("abort", release);
  }
}

function journalFailed(): Outcome {
  return failed(
    "storage_failed",
    "The browser's storage failed, so this call did not run. Call it again.",
  );
}
