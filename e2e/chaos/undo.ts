// Undo under chaos: it is pressed for every call of a turn, in two tabs, while the blows go on.
import { setTimeout } from "node:timers/promises";
import { until } from "../reliability/support/tab.js";

/** Every other turn is undone, so that the next one's history has that in it. */
export const isUndone = (plan) => /[13579]$/.test(plan.name);

/** The planned calls whose function has an undo. */
const UNDOABLE = ["work", "gated", "onServer", "script"];

/** Runs in the page. Presses Undo wherever the last answer offers it, and says if all is settled. */
function pressAll() {
  const { status, messages } = client.getSnapshot();
  if (!window.visit || status !== "idle" || messages.length === 0) return false;
  const open = messages
    .at(-1)
    .parts.flatMap(({ call }) => (call?.undo ? call : []))
    .filter(({ undo }) => undo.remaining > 0 || undo.status === "running")
    .filter(({ invocationId }) => !sessionStorage[`not kept ${invocationId}`]);
  for (const { invocationId } of open) {
    client.undo(invocationId).then(({ code }) => {
      if (code === "result_unavailable") sessionStorage[`not kept ${invocationId}`] = true;
    });
  }
  return open.length === 0;
}

/** Runs in the page. */
function isUndoing() {
  const { parts } = client.getSnapshot().messages.at(-1);
  return parts.some(({ call }) => call?.undo?.status === "running");
}

/** `strike` deals the tab a random blow. */
export async function undoLastTurn(tab, copies, random, strike) {
  copies.push(await tab.duplicate());
  await until(() => copies.at(-1).run(() => client.getSnapshot().messages.length > 0));
  for (let left = 1 + random.below(2); left > 0; left--) {
    await Promise.all([tab, ...copies].map((each) => each.run(pressAll).catch(() => {})));
    // So that the blow tends to land on an undo, however slow the machine. There may be none left.
    await until(() => tab.run(isUndoing), 1_500).catch(() => {});
    await setTimeout(random.below(150));
    await strike();
  }
  // The audit reports an undo that is stuck.
  await until(() => tab.run(pressAll), 60_000, 300).catch(() => {});
}

/** Holds what the cards say of each undo against the runs that were reported. */
export function auditUndos(conversations, reports) {
  const result = { undos: { undone: 0, unknown: 0, missing: 0 }, faults: [] };
  for (const { plans, stored } of conversations) {
    for (const [index, plan] of plans.entries()) {
      const calls = stored[2 * index + 1]?.parts.flatMap(({ call }) => call ?? []) ?? [];
      for (const [place, planned] of plan.steps.flatMap((step) => step.calls).entries()) {
        const call = calls[place];
        if (!call || !UNDOABLE.includes(planned.name)) continue;
        for (const kind in result.undos) result.undos[kind] += call.undo?.[kind] ?? 0;
        result.faults.push(...findFaults(planned, call, reports, isUndone(plan)));
      }
    }
  }
  return result;
}

function findFaults(planned, call, reports, wasPressed) {
  const keys = (planned.inner ?? [planned.arguments]).map(({ key }) => key);
  const runs = (kind) =>
    reports.filter((it) => it.kind === kind && keys.includes(it.key)).map(({ key }) => key);
  const [starts, ends] = [runs("undo-start"), runs("undo-end")];
  const lastFirst = keys.filter((key) => starts.includes(key)).reverse();
  const { undone = 0, unknown = 0, failed = 0, missing = 0, remaining = 0 } = call.undo ?? {};
  // A page that leaves in the middle of a script may not have stored its last call.
  const mayLackInput = call.status === "unknown";

  const checks = {
    "no undo offered": call.status !== "success" || call.undo?.total === keys.length,
    "undone twice": new Set(starts).size === starts.length,
    "undone unasked": wasPressed || starts.length === 0,
    "undone out of order": String([...new Set(starts)]) === String(lastFirst),
    "said to be undone, but wasn't": undone <= ends.length,
    "undone without a word": starts.length <= undone + unknown,
    "undo failed": failed === 0,
    "undo stuck": call.undo?.status !== "running",
    "undo lost": !wasPressed || mayLackInput || missing + remaining === 0,
  };
  return Object.keys(checks)
    .filter((kind) => !checks[kind])
    .map((kind) => ({ kind, where: `${keys[0]}: ${JSON.stringify(call.undo)}` }));
}
