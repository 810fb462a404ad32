// The chaos run has three parts. `plan-turn.ts` decides what the model and the user will do.
// `lane.ts` plays that in a browser while `blows.ts` strikes, and every party reports what it saw.
// `audit/` then holds the plans and the reports against what the server stored.
import { auditRun, auditTurns } from "./audit/audit.js";
import { Lane } from "./lane.js";
import { planTurn, TURNS_PER_CONVERSATION } from "./plan-turn.js";
import { seededRandom } from "./seeded-random.js";
import { startStage } from "./stage.js";

/**
 * Plays `turns` seeded turns, in `lanes` browser profiles at once, and audits them.
 * The seed fixes the plans and the blows. Where each blow lands is up to the clock.
 */
export async function runChaos({
  turns,
  seed,
  lanes = 3,
  engine = "chromium",
  journal = true,
  planFor = planTurn,
  onProgress = undefined,
}) {
  const waiting = [];
  for (let index = 0; index < turns; index++) {
    if (index % TURNS_PER_CONVERSATION === 0) waiting.push([]);
    const random = seededRandom(`${seed}/${index}`);
    waiting.at(-1).push({ plan: planFor(index, random), random });
  }

  const stage = await startStage({ seed, journal, engine });
  const played = [];
  async function playInLane() {
    const lane = new Lane(stage);
    while (waiting.length > 0) {
      const conversation = await lane.playConversation(waiting.shift());
      played.push(...conversation);
      onProgress?.(auditTurns(conversation, stage.reports()));
    }
  }

  try {
    // The console keeps its ledger from when it is first opened, and so does that under the blows.
    await stage.readLedger();
    await Promise.all(Array.from({ length: lanes }, playInLane));
    const ledger = await stage.readLedger();
    return auditRun(played, stage.reports(), { ledger, uploadedIds: stage.uploadedIds() });
  } finally {
    await stage.close();
  }
}
