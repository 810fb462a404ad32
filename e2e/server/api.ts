import { randomUUID } from "node:crypto";

export const PING = { name: "ping", description: "Pings.", parameters: { type: "object" } };

export function pageWith(functions: object[] = [PING], catalogKey = "page") {
  return { journal: "journal", catalogKey, catalog: { functions } };
}

/** The request that opens a new conversation. `ids` is what later requests about its turn repeat. */
export function opening(text = "Hello", page: object = pageWith()) {
  const ids = { conversationId: randomUUID(), turnId: randomUUID() };
  return { ...ids, ids, message: { text, opens: true }, page };
}

export function followUp({ conversationId }, text = "And again") {
  const ids = { conversationId, turnId: randomUUID() };
  return { ...ids, ids, message: { text }, page: pageWith() };
}

/** The same request, with these uploaded files in its message. */
export function withFiles(request, ...files) {
  return { ...request, message: { ...request.message, files } };
}

/** The request that answers a turn's first call. */
export function answering({ ids }, result: unknown = "pong", index = 0) {
  return { ...ids, results: { [`${ids.turnId}_${index}`]: { status: "success", result } } };
}

async function* readEvents(response) {
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (rest + text).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const data = frame.split("\n").find((line) => line.startsWith("data: "));
      if (data) yield JSON.parse(data.slice(6));
    }
  }
}

/** Reads a response as it arrives. `done` resolves with the reply once it has ended or was cut. */
export function follow(response) {
  const reply = { status: response.status, headers: response.headers, events: [] };
  async function read() {
    if (response.headers.get("content-type") !== "text/event-stream")
      return Object.assign(reply, await response.json());
    for await (const event of readEvents(response)) {
      reply.events.push(event);
      if (!event.turn) continue;
      // An event leaves out the steps that an earlier one of the stream gave in full.
      const { from, steps } = event.turn;
      const earlier = reply.turn?.steps.slice(0, from - reply.turn.from) ?? [];
      reply.turn = { ...event.turn, from: from - earlier.length, steps: [...earlier, ...steps] };
    }
  }
  return Object.assign(reply, {
    done: read().then(
      () => reply,
      () => reply,
    ),
  });
}

/**
 * One user's requests in the native protocol, without the client's retries.
 *
 * @param server A URL, or an agent server to call in process.
 */
export function connect(server, { headers = {}, address = undefined, secret = randomUUID() } = {}) {
  function request(method, path, init, own) {
    const sent = new Request(`${server.fetch ? "http://localhost" : server}/chat/v1${path}`, {
      ...init,
      method,
      headers: { ...own, "pagehand-visitor": secret, ...headers },
    });
    return server.fetch ? server.fetch(sent, { address }) : fetch(sent);
  }
  function send(method, path, value = undefined, signal = undefined) {
    const body = typeof value === "object" ? JSON.stringify(value) : value;
    return request(method, path, { body, signal }, { "content-type": "application/json" });
  }
  /** Resolves with `{ status, file }` or `{ status, error }`. */
  async function upload(body, { id = randomUUID(), ...stated } = {}) {
    const own = {
      "content-type": "application/octet-stream",
      "pagehand-file": new URLSearchParams({ name: "a.txt", ...stated }).toString(),
    };
    return follow(await request("POST", `/files/${id}`, { body, duplex: "half" }, own)).done;
  }
  const ask = async (...request) => follow(await send(...request)).done;
  return {
    send,
    ask,
    upload,
    download: ({ id }) => send("GET", `/files/${id}`),
    /** The same user at another server. */
    via: (other) => connect(other, { headers, address, secret }),
    open: async (path, body, signal = undefined) => follow(await send("POST", path, body, signal)),
    turn: (body) => ask("POST", "/turn", body),
    stop: (body) => ask("POST", "/stop", body),
    watch: (body) => ask("POST", "/watch", body),
    list: async () => (await ask("GET", "/conversations")).conversations,
    read: ({ conversationId }) => ask("GET", `/conversations/${conversationId}`),
    remove: ({ conversationId }) => ask("DELETE", `/conversations/${conversationId}`),
  };
}

export const streamedText = ({ events }) => events.map(({ text = "" }) => text).join("");
export const answerOf = ({ steps }) => steps.map(({ text }) => text).join("");
