import { setTimeout } from "node:timers/promises";
import { until } from "../support/until.js";
import { strike } from "./blows.js";

/** Presses Undo for every call of the last turn, in two tabs or more, while the blows go on. */
export async function undoLastTurn(playing) {
  const { tab, copies, random } = playing;
  if (copies.length === 0) copies.push(await tab.duplicate());
  await until(() => copies.at(-1).run(() => client.getSnapshot().messages.length > 0));
  for (let left = 1 + random.below(2); left > 0; left--) {
    await Promise.all([tab, ...copies].map((each) => each.run(pressAll).catch(() => {})));
    // So that the blow tends to land on an undo, however slow the machine. There may be none left.
    await until(() => tab.run(isUndoing), 1_500, 50).catch(() => {});
    await setTimeout(random.below(150));
    await strike(playing);
  }
  // The audit reports an undo that is stuck.
  await until(() => tab.run(pressAll), 60_000, 300).catch(() => {});
}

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
