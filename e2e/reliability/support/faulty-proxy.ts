import { request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../support/listen.js";

/**
 * What happens to one request:
 * - `drop`: the server never gets it.
 * - `mute`: the server gets it, and its answer is lost.
 * - `cut`: the connection breaks in the middle of the answer.
 * - `repeat`: the server gets it twice.
 * - `stall`: the answer stops after its start, and the connection stays open.
 */
export type Fault = "drop" | "mute" | "cut" | "repeat" | "stall";

/** A bad network in front of a loopback server. Its settings may be changed at any time. */
export async function startFaultyProxy(port: number) {
  const proxy = {
    port,
    /** For a round trip. */
    latencyMs: 0,
    /** Closes a response that is quiet for this long. */
    idleMs: 0,
    /** Asked for each request but preflights. A promise holds the request back. */
    faultFor: (_request): Fault | undefined | Promise<Fault | undefined> => undefined,
    /** `open` is true until the browser has the whole answer or hangs up. */
    requests: [],
  };

  const http = await listen(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const { method, url: path, headers } = request;
    const isUpload = "pagehand-file" in headers;
    const json = body.length > 0 && !isUpload ? JSON.parse(body) : undefined;
    const seen = { path, body: json, isUpload, open: true };
    response.on("close", () => Object.assign(seen, { open: false }));
    if (method !== "OPTIONS") proxy.requests.push(seen);
    const fault = method === "OPTIONS" ? undefined : await proxy.faultFor(seen);
    if (proxy.latencyMs) await sleep(proxy.latencyMs / 2);
    if (fault === "drop") return response.destroy();

    const forward = (onAnswer) =>
      httpRequest({ host: "127.0.0.1", port: proxy.port, method, path, headers, agent: false })
        .on("response", onAnswer)
        .on("error", () => response.destroy())
        .end(body);
    if (fault === "repeat") forward((answer) => answer.on("error", () => {}).resume());
    forward((answer) => relay(answer, response, fault).catch(() => response.destroy()));
  });

  async function relay(answer, response, fault) {
    answer.on("error", () => {});
    response.on("close", () => answer.destroy());
    if (proxy.idleMs) answer.setTimeout(proxy.idleMs, () => answer.destroy());
    if (proxy.latencyMs) await sleep(proxy.latencyMs / 2);
    if (fault === "mute" || response.destroyed) throw answer.destroy();
    response.writeHead(answer.statusCode, answer.headers);
    let chunks = 0;
    for await (const chunk of answer) {
      if (fault === "stall" && chunks > 0) continue;
      if (fault === "cut" && chunks > 1) {
        return response.write(chunk.subarray(0, chunk.length / 2), () => response.destroy());
      }
      chunks++;
      response.write(chunk);
    }
    if (fault !== "stall") response.end();
  }

  return Object.assign(proxy, {
    url: http.url,
    close: http.close,
    cutAll: () => http.server.closeAllConnections(),
  });
}
