import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { listen } from "../../support/listen.js";

export const KEY = "test-key-5f2c9a";

/** Stands in each error body, so that a test can look for it where no body may appear. */
export const PRIVATE = "private-vendor-detail";

/** The keep-alive of OpenRouter, DeepSeek and many gateways. */
export const COMMENT = ": keep-alive\n\n";

/** One scripted answer, which each protocol writes in its own format. */
export interface Step {
  /** Signed reasoning, which may be empty. */
  reasoning?: string;
  text?: string;
  /** A string of `args` is streamed as it is. With no `args`, none is streamed. */
  calls?: { name: string; args?: object | string }[];
  finish?: "length" | "filtered" | "unknown";
  /** Instead of the protocol's last event: close cleanly, reset, send an error, or stay open. */
  end?: "cut" | "reset" | "error" | "hang";
  /** After the last event, the connection stays open. */
  staysOpen?: boolean;
  /** Before the answer, a keep-alive is sent every 20 ms for this long. */
  keepAliveMs?: number;
  /** What a keep-alive is, in place of the protocol's own. */
  keepAlive?: string;
  /** Instead of an answer: a status, or the vendor's form of an exhausted quota. */
  fail?: number | "quota";
  headers?: Record<string, string>;
  /** Instead of an answer: these events. */
  events?: object[];
}

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly code?: string,
  ) {
    super(message);
  }
}

export function refuseIf(condition: unknown, message: string): void {
  if (condition) throw new Refusal(message);
}

export function sign(...content: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("base64");
}

/** The pieces in which a text or a call's arguments are streamed. */
export function fragments(value: object | string = ""): string[] {
  return (typeof value === "string" ? value : JSON.stringify(value)).match(/.{1,7}/gsu) ?? [];
}

/** Every schema within a schema, itself included. */
export function* subschemas(schema) {
  yield schema;
  const { properties = {}, items, additionalProperties, anyOf, oneOf, allOf } = schema;
  const others = typeof additionalProperties === "object" ? additionalProperties : undefined;
  for (const child of [...Object.values(properties), items, others, anyOf, oneOf, allOf].flat()) {
    if (child !== undefined) yield* subschemas(child);
  }
}

export function refuseBadNames(names: string[], pattern: RegExp): void {
  for (const name of names) refuseIf(!pattern.test(name), `Tool name does not match ${pattern}`);
  refuseIf(new Set(names).size < names.length, "Tool names must be unique");
}

/**
 * Serves one vendor's protocol on loopback. A request that the vendor would refuse is refused, and
 * any other gets the next step of `script`. The last step repeats.
 */
export async function startStrictServer(protocol) {
  const state = {
    key: KEY,
    script: [{ text: "Done." }] as Step[],
    /** The size of request, in characters of JSON, that overflows the context. */
    contextSize: Number.POSITIVE_INFINITY,
    /** Throws a `Refusal` for what one plan or one model doesn't allow. */
    rule: (_body) => {},
    /** The accepted requests. `tools`, `results` and `files` have one form for all the protocols. */
    requests: [],
    refusals: [] as string[],
  };

  async function answer(request, response) {
    const body = await json(request);
    if (!protocol.path.test(request.url)) throw new Refusal("No such path", 404);
    if (protocol.keyOf(request.headers) !== state.key) throw protocol.wrongKey(request.headers);
    if (JSON.stringify(body).length > state.contextSize) throw protocol.overflow();
    state.rule(body);
    protocol.check(body);

    const { url, headers } = request;
    const seen = { ...protocol.view(body), body, url, headers, at: Date.now(), aborted: false };
    state.requests.push(seen);
    response.on("close", () => {
      seen.aborted = !response.writableEnded;
    });
    const step = state.script.length > 1 ? state.script.shift() : state.script[0];
    if (step.fail) {
      const failure = step.fail === "quota" ? protocol.quota() : new Refusal("Failed", step.fail);
      return fail(response, failure, step.headers);
    }

    const events = step.events ?? protocol.stream(step, body);
    if (step.end) events.splice(-protocol.closingEvents);
    if (step.end === "error") events.push(protocol.streamError(PRIVATE));
    const text = events
      .map((event) => {
        const data = typeof event === "string" ? event : JSON.stringify(event);
        return `${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`;
      })
      .join("");
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (let waited = 0; waited < step.keepAliveMs && !seen.aborted; waited += 20) {
      response.write(step.keepAlive ?? protocol.keepAlive ?? COMMENT);
      await setTimeout(20);
    }
    response.write(text, () => step.end === "reset" && response.destroy());
    if (step.end !== "hang" && step.end !== "reset" && !step.staysOpen) response.end();
  }

  function fail(response, { status, code, message }: Refusal, headers = {}) {
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(protocol.errorBody(status, `${message} [${PRIVATE}]`, code)));
  }

  const { server, url, close } = await listen((request, response) =>
    answer(request, response).catch((error) => {
      state.refusals.push(error.message);
      fail(response, error instanceof Refusal ? error : new Refusal(`Malformed: ${error}`));
    }),
  );
  return Object.assign(state, { server, url, close });
}
