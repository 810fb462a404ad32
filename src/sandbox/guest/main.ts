// Runs inside QuickJS before the script, and gives it its globals. Nothing here is a safeguard:
// the script shares this realm, so the worker enforces every limit.
import structuredClone from "@ungap/structured-clone";
import type { Json } from "../../base/json.js";
import type { Outcome } from "../../protocol/outcome.js";
import { type Failure, type Guest, READ_ATTACHMENT, SCRIPT_FILE } from "../bridge.js";
import { ERROR_CHARACTERS, VALUE_CHARACTERS } from "../limits.js";
import { createAgent } from "./agent.js";
import { connect } from "./connect.js";
import { createConsole } from "./console.js";
import { createEncoding } from "./encoding.js";
import { inspect } from "./inspect.js";
import { createDate, createIntl, localizePrototypes } from "./locale.js";
import { trackRejections } from "./rejections.js";
import { serializeArguments, serializeResult } from "./serialize.js";
import { createTimers } from "./timers.js";
import { createUrl } from "./url.js";

export function install(ask: (request: string) => string, functions: string): Guest {
  const { host, native } = connect(ask);
  const { watch, unnoticed } = trackRejections();
  const { fire, ...timers } = createTimers(host, watch);
  const console = createConsole(host);
  const pending = new Map<number, (outcome: Outcome) => void>();
  const callErrors = new WeakMap<object, Failure["call"]>();
  let lastId = 0;
  let returned: { value: unknown } | undefined;

  function call(name: string, args: unknown): Promise<Json | undefined> {
    const id = ++lastId;
    // Made now, while the stack holds the line of the call.
    const error = new Error();
    host.call(id, name, serializeArguments(name, args));
    return watch(
      new Promise((resolve, reject) => {
        pending.set(id, ({ status, result, code = status, error: message = status }) => {
          if (status === "success") return resolve(result);
          if (returned) console.warn(`${name} failed after the script had returned: ${message}`);
          callErrors.set(error, { name, status, code });
          reject(Object.assign(error, { message, code, status, functionName: name }));
        });
      }),
    );
  }

  function fail(thrown: unknown, unawaited = false): void {
    if (!(thrown instanceof Error)) {
      host.fail({ name: "Uncaught", message: inspect(thrown, ERROR_CHARACTERS), unawaited });
      return;
    }
    const line = new RegExp(`${SCRIPT_FILE}:(\\d+)`).exec(String(thrown.stack))?.[1];
    host.fail({
      name: String(thrown.name).slice(0, ERROR_CHARACTERS),
      message: String(thrown.message).slice(0, ERROR_CHARACTERS),
      line: Number(line),
      call: callErrors.get(thrown),
      unawaited,
    });
  }

  localizePrototypes(native);
  Object.assign(globalThis, timers, createEncoding(native), createUrl(native), {
    rtcAgent: createAgent(JSON.parse(functions), call),
    readAttachment: (id: unknown) => call(READ_ATTACHMENT, { id }),
    console,
    Date: createDate(native),
    Intl: createIntl(native),
    structuredClone,
  });

  return {
    async start(script): Promise<void> {
      try {
        returned = { value: await script() };
        host.returned();
      } catch (thrown) {
        try {
          fail(thrown);
        } catch {
          fail("a value that can't be shown");
        }
      }
    },
    settle(id, outcome): void {
      pending.get(id)?.(JSON.parse(outcome));
      pending.delete(id);
    },
    fire,
    finish(): void {
      if (unnoticed.size > 0) fail(unnoticed.values().next().value, true);
      else if (returned) {
        const json = serializeResult(returned.value);
        host.succeed(json?.slice(0, VALUE_CHARACTERS) ?? null, json?.length ?? 0);
      }
    },
    fail,
  };
}
