import { expect } from "vitest";
import { startAgent } from "../support/test-agent.js";

const VISITOR = "the secret of one visitor on two devices";

export const calls = (...list) => ({
  calls: list.map((entry) => {
    const [name, args] = [entry].flat();
    return { name, arguments: args };
  }),
});

/**
 * A client in this process with a network that a test can step into, and the same visitor on
 * another device.
 *
 * @param steps The model's replies in the first turn, by step. Otherwise it says "Done."
 */
export function startScene(steps, { client: options = {}, ...server } = {}) {
  const agent = startAgent((request) => {
    const isFirstTurn = request.messages.filter(({ role }) => role === "user").length === 1;
    const step = (isFirstTurn ? steps[request.step] : undefined) ?? "Done.";
    return typeof step === "function" ? step(request) : step;
  }, server);

  /** `intercept` may answer a request in the server's place, and `afterAnswer` may lose an answer. */
  const network = { requests: [], intercept: (_request) => undefined };
  async function fetch(url, { signal, ...init }) {
    const body = typeof init.body === "string" ? JSON.parse(init.body) : init.body;
    const request = { path: url.split("/chat/v1")[1], body };
    network.requests.push(request);
    const response =
      (await network.intercept(request)) ?? (await agent.server.fetch(new Request(url, init)));
    network.afterAnswer?.(request);
    return new Response(response.body.pipeThrough(new TransformStream(), { signal }), response);
  }

  const client = agent.connect({ visitorSecret: VISITOR, fetch, ...options });
  const ran = [];
  return {
    ...agent,
    client,
    network,
    ran,
    define(name, definition = {}, handler = () => "ok") {
      const noted = (...args) => {
        ran.push(name);
        return handler(...args);
      };
      return client.registerFunction(name, noted, { description: name, ...definition });
    },
    async otherDevice() {
      const other = agent.connect({ visitorSecret: VISITOR });
      await other.openConversation(client.getSnapshot().conversationId);
      return other;
    },
    /** Every result that the model was given in its last request. */
    results: () =>
      agent.model.requests
        .at(-1)
        .messages.flatMap(({ results = [] }) => results.map(({ content }) => JSON.parse(content))),
  };
}

/** Resolves with the first waiting approval that matches. */
export async function asked(client, fields = {}) {
  await expect
    .poll(() => client.getSnapshot().approvals[0])
    .toMatchObject({ invocationId: expect.any(String), ...fields });
  return client.getSnapshot().approvals[0];
}

export async function approve(client, fields = {}, options = {}) {
  client.approveFunction((await asked(client, fields)).invocationId, options);
}

/** The calls of a client's first answer. */
export const cardsOf = (client) =>
  client.getSnapshot().messages[1]?.parts.flatMap(({ call }) => call ?? []) ?? [];

export function deferred() {
  const result = {};
  result.promise = new Promise((resolve) => Object.assign(result, { resolve }));
  return result;
}
