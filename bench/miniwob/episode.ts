import { build } from "esbuild";
import type { Page } from "playwright-core";
import { pagehandFromSource } from "../../e2e/support/site.js";
import { Agent } from "./agent.js";
import { SOLVERS } from "./solvers/index.js";

/** The pages allow 10 to 30 seconds. A longer time keeps the machine's speed out of the score. */
const EPISODE_MS = 120_000;

export interface Episode {
  kind: string;
  /** The page gave its full reward. Partial credit counts as a failure. */
  isSolved: boolean;
  ending: string;
  actions: string[];
  log: string[];
}

const { outputFiles } = await build({
  stdin: {
    contents: `
      import { AgentClient } from "pagehand";
      import { registerPageControl } from "pagehand/page";
      window.client = new AgentClient({ baseUrl: location.origin, autoResume: false });
      registerPageControl(client, { approval: false });`,
    resolveDir: import.meta.dirname,
  },
  plugins: [pagehandFromSource],
  bundle: true,
  minify: true,
  write: false,
});

export async function loadTask(page: Page, url: string, kind: string): Promise<void> {
  await page.goto(`${url}/miniwob/${kind}.html`);
  await page.addScriptTag({ content: outputFiles[0].text });
}

/** Starts an episode of the loaded task, and has its solver do it. The solver never sees `page`. */
export async function runEpisode(page: Page, kind: string, seed: number): Promise<Episode> {
  await page.evaluate(`
    Math.seedrandom("${seed}");
    core.EPISODE_MAX_TIME = ${EPISODE_MS};
    core.startEpisodeReal();`);

  const agent = new Agent(async (name, args) => {
    const outcome = await page.evaluate(`client.callFunction("${name}", ${JSON.stringify(args)})`);
    if (outcome.status !== "success") throw new Error(outcome.error);
    return outcome.result;
  });
  let failure = "";
  try {
    const [task] = await agent.read();
    await SOLVERS[kind](agent, task.value);
  } catch (error) {
    failure = error.message;
  }
  const reward = await page.evaluate("WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : 'none'");
  const { actions, log } = agent;
  return { kind, isSolved: reward === 1, ending: `reward ${reward}. ${failure}`, actions, log };
}
