import { setTimeout } from "node:timers/promises";
import { until } from "../support/until.js";

/** Runs a function in the tab's page, which may well go away before it answers. */
async function runIn(tab, fn, ...args) {
  await until(() => tab.run(() => window.visit));
  return tab.run(fn, ...args).catch(() => true);
}

/** A copy made between two pages of a tab is its twin: whichever loads first takes the turn. */
function nameCopy(sessionItems) {
  return Object.values(sessionItems).join().includes('"handedOver":true') ? "twin" : "copy";
}

/** A blow resolves with `false` if it found nothing to hit. */
const BLOWS = {
  reload: ({ tab }) => runIn(tab, () => moves.reload()),
  navigate: ({ tab, random }) =>
    runIn(tab, (to) => moves.navigate(to), random.pick(["/a?1", "/b?2"])),
  back: ({ tab }) => runIn(tab, () => moves.backOrForward()),
  duplicate: async ({ tab, copies }) => copies.push(await tab.duplicate(nameCopy)),
  sever: ({ stage }) => stage.proxy.cutAll(),
  kill: ({ stage }) => stage.server.killAndRestart(),
};

const WEIGHTS = { reload: 5, navigate: 4, back: 4, duplicate: 2, sever: 4, kill: 1 };

/** Deals a random blow to a turn that is being played, and reports it. */
export async function strike(playing) {
  const { stage, plan, random } = playing;
  const blow = random.pickByWeight(WEIGHTS);
  const hitsAll = blow === "sever" || blow === "kill";
  const others = hitsAll ? [...stage.underWay].filter((name) => name !== plan.name) : [];
  const at = Date.now();
  if ((await BLOWS[blow](playing)) === false) return;
  stage.report("blow", { at, blow, scene: plan.name });
  for (const scene of others) stage.report("blow", { at, blow, scene, aimedAt: plan.name });
}

/** Calls take up little of a turn's time, so this share of the blows waits for one. */
const AIMED_SHARE = 0.6;

/** The wait for a call ends after this long, since a page that is cached never answers. */
const AIM_MS = 15_000;

/** Deals one to three blows. */
export async function strikeSeveral(playing) {
  const { tab, random } = playing;
  for (let left = 1 + random.below(3); left > 0; left--) {
    const isAimed = random.chance(AIMED_SHARE);
    if (isAimed) {
      const callBegun = runIn(tab, (skipped) => window.untilCallBegins(skipped), random.below(2));
      await Promise.race([callBegun, setTimeout(AIM_MS, undefined, { ref: false })]);
    }
    await setTimeout(random.below(isAimed ? 40 : 500));
    await strike(playing);
  }
}
