// The system's own Firefox, over WebDriver BiDi: https://w3c.github.io/webdriver-bidi/
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WebSocket } from "ws";
import { findFirefox } from "../../../scripts/find-programs.js";
import { clickActions, keyActions } from "./actions.js";
import type { Driver } from "./driver.js";
import { startProgram } from "./program.js";

/** No telemetry and no background requests. With no DNS, whatever this list misses goes nowhere. */
const PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "browser.newtabpage.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
};

async function connect(url: string) {
  const socket = new WebSocket(url);
  await once(socket, "open");
  const waiting = new Map();
  let lastId = 0;
  socket.on("message", (text) => {
    const { id, error, message, result } = JSON.parse(text);
    if (error) waiting.get(id)?.reject(new Error(`${error}: ${message}`));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  socket.on("close", () => {
    for (const { reject } of waiting.values()) reject(new Error("Firefox has gone."));
  });
  return (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      socket.send(
        JSON.stringify({ id: lastId, method, params }),
        (error) => error && reject(error),
      );
    });
}

export async function launchFirefox(): Promise<Driver> {
  const profile = mkdtempSync(join(tmpdir(), "pagehand-firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, it]) => `user_pref("${name}", ${it});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const firefox = startProgram(
    findFirefox(),
    ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"],
    { HOME: profile, MOZ_CRASHREPORTER_DISABLE: "1" },
  );
  const send = await connect(`${await firefox.printed(/BiDi listening on (\S+)\n/)}/session`);
  await send("session.new", { capabilities: {} });

  return {
    async openTab() {
      const { context } = await send("browsingContext.create", { type: "window" });
      const perform = (actions) => send("input.performActions", { context, actions });
      return {
        async evaluate(expression) {
          const { result, exceptionDetails } = await send("script.evaluate", {
            expression,
            target: { context },
            awaitPromise: true,
          });
          if (exceptionDetails) throw new Error(exceptionDetails.text);
          return result.value;
        },
        navigate: (url) => send("browsingContext.navigate", { context, url }),
        click: (x, y) => perform(clickActions(x, y)),
        press: (chords) => perform(keyActions(chords)),
        screenshot: async () => (await send("browsingContext.captureScreenshot", { context })).data,
        close: () => send("browsingContext.close", { context }),
      };
    },
    async close() {
      await firefox.stop();
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
