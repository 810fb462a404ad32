import { json, text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { serveSite } from "../support/site.js";

const HTML = `
  <form method="post" action="/bookings" toolautosubmit data-agent="confirm"
    toolname="book" tooldescription="Books something once">
    <label>Key <input name="key" required></label>
    <label>Delay <input name="ms" type="number"></label>
    <button>Book</button>
  </form>
  <button id="counter" type="button">Count</button>`;

/** The app's own server. It serves two pages, takes their form and their API call, and keeps their reports. */
export async function startSite({ journal }) {
  /** By id, since a beacon may be delivered twice. */
  const reports = new Map();

  async function work({ key, ms }) {
    reports.set(crypto.randomUUID(), { at: Date.now(), kind: "received", key });
    await setTimeout(Number(ms));
    return key;
  }

  const routes = {
    async "/report"(request, response) {
      const { id, ...report } = await json(request);
      reports.set(id, report);
      response.writeHead(204).end();
    },
    async "/bookings"(request, response) {
      await work(Object.fromEntries(new URLSearchParams(await text(request))));
      response.writeHead(303, { location: "/b?booked" }).end();
    },
    async "/orders"(request, response) {
      const key = await work(await json(request));
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ key }));
    },
  };

  function fallback(request, response) {
    const route = routes[request.url];
    // A page that goes away may cut its request short.
    if (route) route(request, response).catch(() => response.destroy());
    else response.writeHead(404).end();
  }

  const script = `
    import { startApp } from "./e2e/chaos/page/app.ts";
    import { disableJournal } from "./e2e/chaos/page/disable-journal.ts";
    if (${!journal}) disableJournal();
    startApp();`;
  const page = { script, html: HTML };
  const site = await serveSite(
    { "/a": page, "/b": page, "/blank": "" },
    { fallback, headers: { "cache-control": "max-age=3600" } },
  );
  return { ...site, reports: () => [...reports.values()] };
}
