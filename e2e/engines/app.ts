// The page under test, at /a and at /b.
import { AgentClient } from "pagehand";

/** Kept in `localStorage`, which outlives the page and is written at once. `scene.log` reads it. */
function log(kind, data = {}) {
  const entry = { kind, page: location.pathname, tab: sessionStorage.tabName, ...data };
  const at = performance.timeOrigin + performance.now();
  localStorage.setItem(`log:${crypto.randomUUID()}`, JSON.stringify({ at, ...entry }));
}

export function startApp(baseUrl: string) {
  const client =
    document.querySelector("rtc-agent")?.client ?? new AgentClient({ baseUrl, scripts: true });

  function define(name, handler, definition = {}) {
    function logged(params, _onProgress, { signal }) {
      log("run", { name, key: params.key });
      signal.addEventListener("abort", () => log("abort", { name }));
      return handler(params);
    }
    client.registerFunction(name, logged, { description: name, ...definition });
  }

  const held = () => new Promise((release) => Object.assign(window, { release }));
  define("work", ({ key }) => key);
  define("hold", held);
  define("report", () => new File(["a,b"], "report.csv"));
  define("pay", ({ key }) => key, { requiresApproval: true });
  define("leave", ({ key, to }) => {
    location.href = to;
    return key;
  });

  client.on("message:complete", ({ status, content }) => log("complete", { status, content }));
  client.on("message:error", ({ error }) => log("problem", { message: error.message }));
  addEventListener("error", ({ message }) => log("problem", { message }));
  addEventListener("unhandledrejection", ({ reason }) => log("problem", { message: `${reason}` }));
  addEventListener("pageshow", ({ persisted }) => persisted && log("restored"));
  Object.assign(window, { client });
}
