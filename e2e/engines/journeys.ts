import { isDeepStrictEqual } from "node:util";
import { until } from "../support/until.js";
import { calls, startScene } from "./scene.js";

/** A turn that goes from /a to /b, runs a script there, and comes back. Its keys start with `name`. */
function stepsOf(name: string) {
  const work = (key) => ["work", { key: `${name} ${key}` }];
  const leave = (key, to) => ["leave", { key: `${name} ${key}`, to }];
  const code = `await rtcAgent.work({ key: "${name} 4" }); return rtcAgent.work({ key: "${name} 5" });`;
  return [
    calls(work(1), leave(2, "/b"), work(3)),
    calls(["script", { code }], leave(6, "/a")),
    calls(work(7)),
    `${name} is done.`,
  ];
}

const PAGE_OF_EACH_RUN = ["/a", "/a", "/b", "/b", "/b", "/b", "/a"];
const KEY_OF_EACH_RESULT = [1, 2, 3, 5, 6, 7];

/** Compares the turn with what the page shows, the model was told and the handlers logged. */
async function audit(scene, name: string) {
  const answer = await scene.answer().catch(() => undefined);
  const ofTurn = ({ key, content }) => (key ?? content).startsWith(`${name} `);
  const runs = (await scene.log("run")).filter(ofTurn);
  const seen = {
    answer: answer ? [answer.status, answer.content] : "The turn didn't end.",
    completions: (await scene.log("complete")).filter(ofTurn).length,
    runs: runs.map(({ key, page }) => `${key} on ${page}`).sort(),
    results: scene.results().map(({ status, result }) => [status, result]),
  };
  const right = {
    answer: ["DONE", `${name} is done.`],
    completions: 1,
    runs: PAGE_OF_EACH_RUN.map((page, index) => `${name} ${index + 1} on ${page}`),
    results: KEY_OF_EACH_RESULT.map((key) => ["success", `${name} ${key}`]),
  };
  const wrong = Object.entries(seen).filter(([key, it]) => !isDeepStrictEqual(it, right[key]));
  return wrong.length > 0 ? { turn: name, ...Object.fromEntries(wrong) } : undefined;
}

/**
 * Plays turns with two full navigations and a script, one after another in one tab.
 * Resolves with the turns that didn't end right, and the pages' uncaught errors.
 */
export async function playJourneys(browser, turns: number) {
  const scene = await startScene(browser, stepsOf);
  const wrongTurns = [];
  try {
    for (let index = 1; index <= turns; index++) {
      await scene.tab.run(() => void client.newConversation());
      await scene.send(`turn${index}`);
      const wrong = await audit(scene, `turn${index}`);
      if (wrong) wrongTurns.push(wrong);
    }
    const problems = await scene.log("problem");
    // Firefox caches no page that is in mid-turn, so the proof of the cache is an idle one.
    await scene.tab.go("/b");
    await scene.tab.back();
    const hasCache = await until(async () => (await scene.log("restored")).length > 0, 5_000).catch(
      () => false,
    );
    return { wrongTurns, problems, hasCache };
  } finally {
    await scene.close();
  }
}
