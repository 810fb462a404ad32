import { runScript } from "../../src/sandbox/run-script.js";

const success = (result) => ({ status: "success", result });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs a script against a few stand-in functions, in Node or in a page, and reports all it did. */
export async function probe({ code, functions = [], limits = {}, workerUrl = undefined }) {
  const calls = [];
  const stop = new AbortController();
  let underWay = 0;
  let mostAtOnce = 0;
  const handlers = {
    echo: success,
    slow: ({ ms }) => sleep(ms).then(() => success(ms)),
    broken: () => ({ status: "error", code: "handler_error", error: "Out of stock" }),
    declined: () => ({ status: "cancelled", code: "declined", error: "The user declined." }),
    hang: () => new Promise(() => {}),
    block({ ms }) {
      for (const until = Date.now() + ms; Date.now() < until; );
      return success(ms);
    },
    stop() {
      stop.abort();
      return new Promise(() => {});
    },
  };
  async function call(name, args) {
    calls.push(name);
    mostAtOnce = Math.max(mostAtOnce, ++underWay);
    const outcome = await (Object.hasOwn(handlers, name) ? handlers[name](args) : success(name));
    underWay--;
    return outcome;
  }

  const { outcome, logs } = await runScript({
    code,
    functions: [...Object.keys(handlers), ...functions],
    call,
    signal: stop.signal,
    limits,
    workerUrl,
  });
  return { ...outcome, logs, calls, mostAtOnce, underWay };
}
