import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import type { Socket } from "node:net";
import followRedirects from "follow-redirects";
import { encodeBody } from "../encode-body.js";

/** A host that is gone would otherwise keep a fallback model waiting for minutes. */
const CONNECT_MS = 10_000;

/**
 * Resolves with the response once its headers have come. It uses `node:http`, since the web streams
 * of `fetch` take about 30 kB more for each open answer.
 */
export async function postJson(
  url: URL,
  headers: OutgoingHttpHeaders,
  value: object,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const body = await encodeBody(JSON.stringify(value));
  signal.throwIfAborted();
  const { request } = url.protocol === "https:" ? followRedirects.https : followRedirects.http;
  const sending = request(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      "content-length": body.length,
      // Some gateways refuse a request that names no client.
      "user-agent": "pagehand",
      // Without this, a server is free to compress its answer.
      "accept-encoding": "identity",
      ...headers,
    },
    maxBodyLength: Infinity,
    timeout: CONNECT_MS,
  });
  // Node's own `signal` option can raise an uncaught error, on a socket that is just being freed.
  signal.addEventListener("abort", () => sending.destroy());
  // Once connected, it is `limits.modelSilenceMs` that says how long the model may be silent.
  let socket: Socket | undefined;
  sending.on("socket", (given) => {
    socket = given;
  });
  sending.on("timeout", () => {
    if (socket?.connecting)
      sending.destroy(Object.assign(new Error("No connection."), { code: "ETIMEDOUT" }));
  });
  sending.write(body);
  sending.end();
  return new Promise((resolve, reject) => sending.on("response", resolve).on("error", reject));
}
