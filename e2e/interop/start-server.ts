import { scriptedModel } from "pagehand/testing";
import { onTestFinished } from "vitest";
import { defer, unlessAborted } from "../../src/base/waiting.js";
import { describeStores } from "../server/stores.js";
import { serveAgent, silentLogger } from "../support/agent.js";

/** A real server with a scripted model, closed when the test ends. */
export async function startServer(script, options = {}) {
  const model = options.model ?? scriptedModel(script);
  const server = await serveAgent({ logger: silentLogger, ...options, model });
  onTestFinished(() => server.close());
  return { ...server, model };
}

/** Declares the same tests for both stores, with a `startServer` that uses an empty database. */
export function describeServers(declare) {
  describeStores((create) =>
    declare(async (script, options) =>
      startServer(script, { database: (await create()).database, ...options }),
    ),
  );
}

/** Signs in whoever the bearer token names. */
export function authenticate(request) {
  return request.headers.get("authorization")?.slice("Bearer ".length);
}

/** A model whose first answer stalls after `start` until it is released. Then it follows `script`. */
export function stallingModel(start, rest, script = []) {
  const later = scriptedModel(script);
  const released = defer();
  const model = {
    ...later,
    release: released.resolve,
    signal: undefined,
    async generate(request) {
      if (model.signal) return later.generate(request);
      model.signal = request.signal;
      request.onText(start);
      await unlessAborted(released.promise, request.signal);
      request.onText(rest);
      return { finish: "stop", parts: [{ type: "text", text: start + rest }] };
    },
  };
  return model;
}
