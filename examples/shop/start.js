import { spawn } from "node:child_process";
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { serveShop } from "./serve-shop.js";

const DEFAULT_PORT = 4300;

/** Fills the environment from `.env`. The agent's server finds its model and its database there. */
function loadEnvironment() {
  const text = existsSync(".env") ? new TextDecoder().decode(readFileSync(".env")) : "";
  for (const [name, value] of Object.entries(parseEnv(text))) process.env[name] ||= value;
}

/** The shop has no sign-in, so its console opens only at an address with a secret that is new each time. */
const consolePath = `/agent/${randomBytes(24).toString("base64url")}/console`;

function isAtConsolePath(request) {
  const given = Buffer.from(new URL(request.url).pathname.slice(0, consolePath.length));
  return given.length === consolePath.length && timingSafeEqual(given, Buffer.from(consolePath));
}

function readPort() {
  const port = process.env.PORT || DEFAULT_PORT;
  if (!/^\d+$/.test(port) || port > 65535) {
    throw new Error(`PORT must be a number from 0 to 65535, not "${port}".`);
  }
  return Number(port);
}

function openBrowser(url) {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  const desktop = { darwin: "open", win32: "explorer" }[process.platform];
  const hasDisplay = desktop ? !SSH_CONNECTION : DISPLAY || WAYLAND_DISPLAY;
  if (!process.stdout.isTTY || !hasDisplay) return;
  spawn(desktop ?? "xdg-open", [url], { stdio: "ignore", detached: true })
    .on("error", () => console.log("Open that address in your browser."))
    .unref();
}

function explain(error) {
  if (error.code !== "EADDRINUSE") return error.message || error.code;
  return `Port ${error.port} is in use. Set PORT to another, or to 0 for any free one.`;
}

try {
  loadEnvironment();
  const shop = await serveShop({ port: readPort(), console: { authorize: isAtConsolePath } });
  const stopping = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  console.log(`The shop is open at ${shop.url}`);
  console.log(`Its console is at ${shop.url}${consolePath}`);
  openBrowser(shop.url);
  shop.agent.prepareModel().catch((error) => console.error(error.message));

  await stopping;
  await shop.close();
} catch (error) {
  console.error(`The shop can't run: ${explain(error)}`);
  process.exitCode = 1;
}
// The model may still be downloading.
process.exit();
