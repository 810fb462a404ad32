import { AgentClient } from "pagehand";
import { startFaultyProxy } from "../reliability/support/faulty-proxy.js";
import { until } from "../support/until.js";
import { startBrowser } from "./browsers.js";
import { startKillableServer } from "./killable-server.js";
import { seededRandom } from "./seeded-random.js";
import { startSite } from "./site.js";

const REQUEST_FAULTS = ["drop", "mute", "cut", "repeat"];
const FAULTY_SHARE = 0.15;

/** What all lanes share: the browser, the app's site, and the agent's server behind a bad network. */
export async function startStage({ seed, journal, engine }) {
  const ownReports = [];
  const report = (kind, data) => ownReports.push({ at: Date.now(), kind, ...data });

  const network = seededRandom(`${seed}/network`);
  const proxy = await startFaultyProxy(0);
  proxy.latencyMs = 20;
  proxy.faultFor = ({ path, body }) => {
    const fault = network.chance(FAULTY_SHARE) ? network.pick(REQUEST_FAULTS) : undefined;
    report("request", { path, fault, turnId: body?.turnId });
    return fault;
  };
  const server = await startKillableServer((port) => Object.assign(proxy, { port }));
  const site = await startSite({ journal });
  const browser = await startBrowser(engine);

  // A restarted server has another port.
  const serverUrl = () => `http://127.0.0.1:${proxy.port}`;

  async function readConsole(view) {
    const response = await fetch(`${serverUrl()}/console/api/${view}`);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  return {
    browser,
    site,
    proxy,
    server,
    /** The names of the turns that are being played. A blow to the server hits them all. */
    underWay: new Set(),
    report,
    reports: () => [...site.reports(), ...server.reports(), ...ownReports],

    /** Reads with a client that goes around the bad network, and tries again if the server is down. */
    readAs: (visitorSecret, read) =>
      until(() => read(new AgentClient({ baseUrl: serverUrl(), visitorSecret }))),

    async readLedger() {
      await until(async () => !(await readConsole("session")).isCatchingUp);
      return { ...(await readConsole("overview")), ...(await readConsole("functions")) };
    },

    /** The files that any page has posted, whether or not a message names them. */
    uploadedIds() {
      const uploads = proxy.requests.filter(({ isUpload }) => isUpload);
      return new Set(uploads.map(({ path }) => path.split("/").at(-1)));
    },

    async close() {
      await browser.close();
      await Promise.all([site.close(), proxy.close(), server.close()]);
    },
  };
}
