import type { Registry } from "../functions/registry.js";
import type { ScriptLimits } from "../sandbox/run-script.js";
import type { Invocation } from "./snapshot.js";

type MaybePromise<Value> = Value | Promise<Value>;

export const DEFAULT_SEND_MS = 120_000;

export interface ClientLimits extends ScriptLimits {
  /** How long a handler may run since its start or its last progress. */
  handlerMs: number;
  /** How long a message may fail to reach the server. A turn that has begun waits for ever. */
  sendMs: number;
}

export interface AgentClientOptions {
  /** Where the agent server is mounted. In a browser it may be relative. */
  baseUrl: string;
  /** Asked for every request. What it returns is sent as a bearer token. */
  getToken?: () => MaybePromise<string | null | undefined>;
  /** A function is asked for every request. */
  headers?: Record<string, string> | (() => MaybePromise<Record<string, string>>);
  /** `"include"` sends cookies to a server on another origin. */
  credentials?: RequestCredentials;
  registry?: Registry;
  /** Offers the `script` tool. By default, whenever a grouped function is registered. */
  scripts?: boolean;
  /** Offers the `ask_user` tool. By default, while `<rtc-agent>` shows this client. */
  askUser?: boolean;
  /** Holds a call for a person when it returns true or throws. It can't waive an approval. */
  approvalPolicy?: (invocation: Invocation) => MaybePromise<boolean>;
  /** With `false`, an unfinished turn waits for `resume()`. */
  autoResume?: boolean;
  limits?: Partial<ClientLimits>;
  /** A copy of `pagehand-worker.js` on the page's origin, for a CSP without `worker-src blob:`. */
  workerUrl?: string;
  /** Tells apart the stored state of several clients of one server. By default, their order does. */
  storageKey?: string;
  /** Keeps an anonymous identity where there is no browser storage. 32 characters or more. */
  visitorSecret?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}
