// WebKitGTK's MiniBrowser, over WebDriver: https://w3c.github.io/webdriver/. It has no telemetry.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findWebKitDriver, findXvfb } from "../../../scripts/find-programs.js";
import { freePort } from "../postgres.js";
import { until } from "../until.js";
import { clickActions, keyActions } from "./actions.js";
import type { Driver } from "./driver.js";
import { startProgram } from "./program.js";

export async function launchWebKit(): Promise<Driver> {
  // MiniBrowser has no headless mode, so it gets a screen in memory.
  const screen = startProgram(
    findXvfb(),
    "-displayfd 1 -nolisten tcp -screen 0 1280x900x24".split(" "),
  );
  const home = mkdtempSync(join(tmpdir(), "pagehand-webkit-"));
  const port = await freePort();
  const driver = startProgram(findWebKitDriver(), [`--port=${port}`], {
    DISPLAY: `:${await screen.printed(/^(\d+)\n/m)}`,
    GDK_BACKEND: "x11",
    HOME: home,
    GIO_USE_PROXY_RESOLVER: "dummy",
    NO_AT_BRIDGE: "1",
    // With no GPU, compositing would take most of the CPU.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  });

  async function request(method, path, body = undefined) {
    const url = `http://127.0.0.1:${port}${path}`;
    const { value } = await (await fetch(url, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  await until(() => request("GET", "/status"));
  const { sessionId } = await request("POST", "/session", {
    capabilities: { alwaysMatch: { pageLoadStrategy: "none" } },
  });
  const session = `/session/${sessionId}`;
  // It stays open and empty, since the session would end with its last window.
  const firstWindow = await request("GET", `${session}/window`);

  // A session has one current window, so the commands of all tabs take turns.
  let queue = Promise.resolve();
  let current = firstWindow;
  function command(handle, method, path, body = undefined) {
    const answer = queue.then(async () => {
      if (current !== handle) await request("POST", `${session}/window`, { handle });
      current = handle;
      return request(method, session + path, body);
    });
    queue = answer.catch(() => {});
    return answer;
  }

  return {
    async openTab() {
      const { handle } = await command(firstWindow, "POST", "/window/new", { type: "window" });
      const post = (path, body) => command(handle, "POST", path, body);
      return {
        evaluate: (expression) =>
          post("/execute/sync", { script: `return ${expression}`, args: [] }),
        navigate: (url) => post("/url", { url }),
        click: (x, y) => post("/actions", { actions: clickActions(x, y) }),
        press: (chords) => post("/actions", { actions: keyActions(chords) }),
        screenshot: () => command(handle, "GET", "/screenshot"),
        close: () => command(handle, "DELETE", "/window"),
      };
    },
    async close() {
      await driver.stop();
      // Gently, so that it removes its socket.
      await screen.stop("SIGTERM");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
