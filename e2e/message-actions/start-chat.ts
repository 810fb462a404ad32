import { startAgent } from "../support/test-agent.js";

const VISITOR = "the secret of one visitor on two devices";

const ANY = { type: "object", properties: { id: { type: "number" } } };

/**
 * Calls each function that the message names, as in "pay:1 look:2", and then answers. Every answer
 * is numbered, so no two are alike. A test can put steps of its own in `next`.
 */
export function startChat(options = {}) {
  const next = [];
  let answers = 0;
  const agent = startAgent((request) => {
    const step = next.shift();
    if (step) return typeof step === "function" ? step(request) : step;
    const named = request.step === 0 ? [...request.userText.matchAll(/([\w.]+):(\d+)/g)] : [];
    if (named.length === 0) return `Answer ${++answers}.`;
    return { calls: named.map(([, name, id]) => ({ name, arguments: { id: Number(id) } })) };
  }, options);

  /** `intercept` may hold a request up, or answer it in the server's place. */
  const network = { intercept: (_request, _forward) => undefined };
  async function fetch(url, { signal, ...init }) {
    const request = { path: url.split("/chat/v1")[1], body: init.body && JSON.parse(init.body) };
    const forward = () => agent.server.fetch(new Request(url, init));
    const response = (await network.intercept(request, forward)) ?? (await forward());
    return new Response(response.body.pipeThrough(new TransformStream(), { signal }), response);
  }

  const client = agent.connect({ visitorSecret: VISITOR, fetch, ...options.client });
  const ran = [];
  function define(name, definition = {}, handler = ({ id }) => `${name} ${id} is done`) {
    const noted = (params, ...rest) => {
      ran.push(`${name}:${params.id}`);
      return handler(params, ...rest);
    };
    return client.registerFunction(name, noted, {
      description: name,
      parameters: ANY,
      ...definition,
    });
  }
  define("pay");
  define("look", { readOnly: true });

  return {
    ...agent,
    client,
    next,
    network,
    ran,
    define,
    /** Edits the user's message that reads `from`. */
    edit: (from, to, by = client) => by.editMessage(idOf(by, from), to),
    async otherDevice() {
      const other = agent.connect({ visitorSecret: VISITOR });
      await other.openConversation(client.getSnapshot().conversationId);
      return other;
    },
    stored: async () => contents(await client.getMessages(client.getSnapshot().conversationId)),
    /** The calls that the model's last request says are still standing. */
    toldStanding: () =>
      agent.model.requests
        .at(-1)
        .messages.flatMap(({ context = "" }) => context.split("\n"))
        .filter((line) => line.startsWith('{"call":'))
        .map((line) => JSON.parse(line)),
  };
}

const contents = (messages) => messages.map(({ content }) => content);

export const shown = (client) => contents(client.getSnapshot().messages);

export const idOf = (client, text) =>
  client.getSnapshot().messages.find(({ content }) => content === text).id;

/** A model's step that writes a little, and then waits to be stopped. */
export function hanging({ onText, signal }) {
  onText("Half an");
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}
