// What the Next.js tests share: installing an app, running it, and talking to its agent.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { chatCompletions } from "../providers/servers/chat-completions.js";
import { KEY, startStrictServer } from "../providers/servers/strict-server.js";
import { listen } from "../support/listen.js";

/** Vitest's own `NODE_ENV` is one that Next.js doesn't expect. */
const environment = { ...process.env, NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: "1" };

export const NEXT = "node_modules/next/dist/bin/next";

/** Gives all that the command printed. */
export async function run(cwd, command, ...args) {
  const options = { cwd, env: environment, maxBuffer: 2 ** 26 };
  const { stdout, stderr } = await promisify(execFile)(command, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout + stderr;
}

/** Runs a server of Next.js, whose model is a scripted one behind the real adapter. */
export async function startApp(cwd, ...args) {
  const model = await startStrictServer(chatCompletions);
  const port = await freePort();
  const env = {
    ...environment,
    PORT: String(port),
    HOSTNAME: "localhost",
    PAGEHAND_MODEL: "scripted",
    PAGEHAND_MODEL_URL: `${model.url}/v1`,
    PAGEHAND_MODEL_KEY: KEY,
  };
  // In a group of its own, since `next dev` has child processes.
  const server = spawn(process.execPath, args, { cwd, env, detached: true });
  const closed = once(server, "close");
  let printed = "";
  await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        printed += text;
        if (printed.includes("Ready in")) resolve();
      });
    }
    closed.then(() => reject(new Error(printed)));
  });
  return {
    url: `http://localhost:${port}`,
    model,
    printed: () => printed,
    async close() {
      process.kill(-server.pid, "SIGKILL");
      await Promise.all([closed, model.close()]);
    },
  };
}

async function freePort() {
  const { port, close } = await listen(() => {});
  await close();
  return port;
}

let turns = 0;

/** A page in a context of its own. The test fails if the page throws. */
export async function openApp(browser, { url, model }, path, cookies = {}) {
  const context = await browser.newContext();
  await context.addCookies(Object.entries(cookies).map(([name, value]) => ({ name, value, url })));
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url + path);

  /** Plays a turn. Each step is a list of `[name, arguments]` calls. */
  async function say(...steps) {
    const answer = `That was turn ${++turns}.`;
    const first = model.requests.length;
    model.script = [
      ...steps.map((calls) => ({ calls: calls.map(([name, args = {}]) => ({ name, args })) })),
      { text: answer },
    ];
    const composer = page.locator("rtc-agent textarea");
    if (!(await composer.isVisible())) await page.locator("rtc-agent [part=launcher]").click();
    await composer.fill("Go on");
    await composer.press("Enter");
    await page.getByText(answer).first().waitFor();

    const requests = model.requests.slice(first);
    const { results, body } = requests.at(-1);
    return {
      results: results.slice(results.length - steps.flat().length).map(readOutcome),
      tools: requests[0].tools.map(({ name }) => name),
      instructions: body.messages[0].content,
      /** For each step, the message that was new in its request. */
      news: requests.map((request) => JSON.stringify(request.body.messages.at(-1))),
    };
  }
  return { page, say };
}

/** The page's context may follow the outcome, which is the first line. */
function readOutcome(text) {
  return JSON.parse(text.split("\n")[0]);
}
