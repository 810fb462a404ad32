import { setTimeout } from "node:timers/promises";
import { AgentClient } from "pagehand";
import { startFaultyProxy } from "../reliability/support/faulty-proxy.js";
import { serveReportingSite } from "../reliability/support/reporting-site.js";
import { openTab, until } from "../reliability/support/tab.js";
import { launchBrowser } from "../support/browser.js";
import { audit } from "./audit.js";
import { startKillableServer } from "./killable-server.js";
import { answerOf, planTurn } from "./plan-turn.js";
import { seededRandom } from "./seeded-random.js";
import { isUndone, undoLastTurn } from "./undo.js";
import { readFiles, untilAttachmentIsKept } from "./uploads.js";

const TURNS_PER_CONVERSATION = 5;
const REQUEST_FAULTS = ["drop", "mute", "cut", "repeat"];
const BLOWS = Object.entries({
  reload: 5,
  navigate: 4,
  back: 4,
  duplicate: 2,
  sever: 4,
  kill: 1,
}).flatMap(([blow, weight]) => Array(weight).fill(blow));

/** After this long, a turn counts as stuck. */
const TURN_MS = 120_000;

/**
 * Plays `turns` seeded turns, in `lanes` browser profiles at once, and audits them.
 * The seed fixes the plans and the blows. Where each blow lands is up to the clock.
 */
export async function runChaos({
  turns,
  seed,
  lanes = 3,
  journal = true,
  planFor = planTurn,
  onProgress = undefined,
}) {
  const blows = {};
  const count = (name) => Object.assign(blows, { [name]: (blows[name] ?? 0) + 1 });
  const network = seededRandom(`${seed}/network`);
  const proxy = await startFaultyProxy(0);
  proxy.latencyMs = 20;
  proxy.faultFor = () => {
    const fault = network.chance(0.15) ? network.pick(REQUEST_FAULTS) : undefined;
    if (fault) count(fault);
    return fault;
  };
  const server = await startKillableServer((port) => Object.assign(proxy, { port }));
  const site = await serveReportingSite(
    ["/a", "/b"],
    `import { startApp } from "./e2e/chaos/app.ts";
     import { disableJournal } from "./e2e/chaos/disable-journal.ts";
     if (${!journal}) disableJournal();
     startApp();`,
  );
  const browser = await launchBrowser();
  const underWay = new Set();
  const kills = [];
  const reports = () => [...site.reports(), ...server.reports(), ...kills];

  async function strike(blow, tab, copies, random) {
    const move = (fn, ...args) =>
      until(() => tab.run(() => window.visit))
        .then(() => tab.run(fn, ...args))
        .catch(() => {});
    if (blow === "reload") await move(() => location.reload());
    if (blow === "navigate") await move((to) => location.assign(to), random.pick(["/a?1", "/b?2"]));
    if (blow === "duplicate") copies.push(await tab.duplicate(nameCopy));
    if (blow === "sever") proxy.cutAll();
    if (blow === "back") {
      const moved = await move(() =>
        navigation.canGoBack ? !history.back() : navigation.canGoForward && !history.forward(),
      );
      if (!moved) return;
    }
    if (blow === "kill") {
      kills.push({ kind: "kill", turns: [...underWay] });
      if (!(await server.killAndRestart())) return void kills.pop();
    }
    count(blow);
  }

  /** Resolves with what the tab shows once it has this answer. */
  async function settled(tab, plan) {
    const look = (answer) => {
      const { status, messages } = client.getSnapshot();
      return status === "idle" && messages.at(-1)?.content === answer && messages;
    };
    return until(() => tab.run(look, answerOf(plan)), TURN_MS, 150).catch(async () => {
      const state = await tab
        .run(() => [client.getSnapshot().messages.at(-1), { ...sessionStorage }])
        .catch(String);
      console.error(`${plan.name} is stuck: ${JSON.stringify(state)}`);
      return [];
    });
  }

  async function converse(tab, visitorSecret, first) {
    await until(() => tab.run(() => window.visit && !client.newConversation()));
    const [plans, shown] = [[], []];
    let conversationId = "";
    for (let index = first; index < Math.min(turns, first + TURNS_PER_CONVERSATION); index++) {
      const random = seededRandom(`${seed}/${index}`);
      const plan = planFor(`turn${index}`, random);
      plans.push(plan);
      underWay.add(plan.name);
      conversationId = await send(tab, JSON.stringify(plan));
      await untilAttachmentIsKept(tab, plan);
      const copies = [];
      for (let left = 1 + random.below(3); left > 0; left--) {
        await setTimeout(random.below(500));
        await strike(random.pick(BLOWS), tab, copies, random);
      }
      const views = await Promise.all([tab, ...copies].map((each) => settled(each, plan)));
      shown.push(...views.map((messages) => ({ messages, turns: plans.length })));
      if (isUndone(plan))
        await undoLastTurn(tab, copies, random, () =>
          strike(random.pick(BLOWS), tab, copies, random),
        );
      for (const copy of copies) await copy.close();
      underWay.delete(plan.name);
    }
    // Each try gets a new client, since a restarted server has another port.
    const connect = () =>
      new AgentClient({ baseUrl: `http://127.0.0.1:${proxy.port}`, visitorSecret });
    const stored = await until(() => connect().getMessages(conversationId)).catch(() => []);
    return { plans, shown, stored, texts: await readFiles(connect, stored) };
  }

  try {
    const conversations = [];
    let next = 0;
    async function lane() {
      const scene = crypto.randomUUID();
      const context = await browser.newContext();
      await context.addInitScript(
        `Object.assign(window, ${JSON.stringify({ scene, agentUrl: proxy.url })})`,
      );
      const tab = await openTab(context, `${site.url}/a`, "asker");
      while (next < turns) {
        const first = next;
        next += TURNS_PER_CONVERSATION;
        conversations.push(await converse(tab, scene, first));
        onProgress?.(audit(conversations.slice(-1), reports()));
      }
    }
    await Promise.all(Array.from({ length: lanes }, lane));
    const restored = reports().filter(({ kind }) => kind === "restored").length;
    const uploads = proxy.requests.filter(({ isUpload }) => isUpload);
    const uploadedIds = new Set(uploads.map(({ path }) => path.split("/").at(-1)));
    return { ...audit(conversations, reports(), uploadedIds), blows, restored };
  } finally {
    await browser.close();
    await Promise.all([site.close(), proxy.close(), server.close()]);
  }
}

/** A page may go while it is being told to send. Then the tab's own note says whether it did. */
function send(tab, text) {
  const once = (message) => {
    if (!window.visit) return undefined;
    if (sessionStorage.sent !== message) window.send(message);
    sessionStorage.sent = message;
    return client.getSnapshot().conversationId;
  };
  return until(() => tab.run(once, text));
}

/** A copy made between two pages of a tab is its twin: whichever loads first takes the turn. */
function nameCopy(sessionItems) {
  return Object.values(sessionItems).join().includes('"handedOver":true') ? "twin" : "copy";
}
