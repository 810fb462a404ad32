import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createAgentServer } from "pagehand/server";
import { call, scriptedModel } from "pagehand/testing";
import { onTestFinished } from "vitest";
import { silentLogger } from "../support/agent.js";

/** Calls `ping` for a message that starts with "ping", and otherwise just answers. */
export function pingModel() {
  return scriptedModel(({ userText, step, results }) => {
    if (!userText.startsWith("ping")) return "Hi.";
    return step === 0 ? call("ping") : `Got ${results[0].result ?? results[0].status}.`;
  });
}

/** Writes "One.", and " Two." only after `release()`. `signals` are those of its requests. */
export function heldModel() {
  let release = null;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const signals = [];
  async function generate({ onText, signal }) {
    signals.push(signal);
    onText("One.");
    await released;
    onText(" Two.");
    return { finish: "stop", parts: [{ type: "text", text: "One. Two." }] };
  }
  return { id: "held", generate, release, signals };
}

/** A server with the default limits, which is closed when the test ends. */
export function startAgent(options = {}) {
  const agent = createAgentServer({
    database: ":memory:",
    model: pingModel(),
    logger: silentLogger,
    ...options,
    limits: { shutdownMs: 0, ...options.limits },
  });
  onTestFinished(() => agent.close());
  return agent;
}

/** For a server whose users are whoever the `x-user` header says. */
export const byHeader = (request) => request.headers.get("x-user");
export const signedInAs = (user) => ({ headers: { "x-user": user } });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A logger that keeps its warnings and errors in `lines`. */
export function problemLogger() {
  const lines = [];
  const keep = (fields, message) => lines.push({ message, ...fields });
  return { lines, info() {}, warn: keep, error: keep };
}
