import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../support/listen.js";

const START = fileURLToPath(new URL("../../examples/shop/start.js", import.meta.url));

function start(env, dotEnv = "") {
  const cwd = mkdtempSync(join(tmpdir(), "shop-"));
  writeFileSync(join(cwd, ".env"), dotEnv);
  const child = spawn(process.execPath, [START], { cwd, env });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  const exited = once(child, "close").then(([code]) => code);
  onTestFinished(async () => {
    child.kill();
    await exited;
    rmSync(cwd, { recursive: true });
  });
  return { cwd, child, exited, output: () => output };
}

test("it starts from a .env saved on Windows, says what the model lacks, and stops cleanly", async () => {
  const dotEnv = "\uFEFFPAGEHAND_DATABASE=chats.db\r\nPAGEHAND_MODEL=openai:any\r\nPORT=none\r\n";
  const { cwd, child, exited, output } = start({ PORT: "0" }, dotEnv);
  await expect.poll(output, { timeout: 45_000 }).toContain("OPENAI_API_KEY");
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output());

  const home = await fetch(url);
  expect(home.headers.get("content-security-policy")).toMatch(/^default-src 'self'; /);
  expect(home.headers.get("content-security-policy")).not.toMatch(/'unsafe-/);
  expect((await fetch(`${url}/agent/healthz`)).status).toBe(200);
  expect((await fetch(`${url}/..%2Fstart.js`)).status).toBe(404);
  const [consoleUrl] = /http\S+\/console/.exec(output());
  expect((await fetch(`${consoleUrl}/api/session`)).status).toBe(200);
  expect((await fetch(`${url}/agent/console/api/session`)).status).toBe(403);
  expect(existsSync(join(cwd, "chats.db"))).toBe(true);

  child.kill("SIGINT");
  expect(await exited).toBe(0);
});

test("a taken port is named", async () => {
  const taken = await listen(() => {});
  onTestFinished(taken.close);
  const { exited, output } = start({ PORT: String(taken.port), PAGEHAND_MODEL: "openai:any" });
  expect(await exited).toBe(1);
  expect(output()).toContain(`Port ${taken.port} is in use. Set PORT`);
});

test.each([
  [{ PORT: "80a" }, 'PORT must be a number from 0 to 65535, not "80a"'],
  [{ PAGEHAND_MODEL_KEY: "key" }, "need PAGEHAND_MODEL"],
])("the bad setting %o is named", async (env, message) => {
  const { exited, output } = start(env);
  expect(await exited).toBe(1);
  expect(output()).toContain(message);
});
