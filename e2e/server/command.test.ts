import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { runCommand, startServe } from "../support/command.js";
import { listen } from "../support/listen.js";
import { temporaryFolder } from "./agents.js";
import { answerOf, connect, opening } from "./api.js";

const config = ["--config", fileURLToPath(new URL("echo-agent.js", import.meta.url))];

function folderWith(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

async function serve(args, files = {}, env = {}) {
  const server = await startServe([...config, ...args], { cwd: folderWith(files), env });
  onTestFinished(() => server.kill("SIGKILL"));
  return server;
}

async function refusal(args, files = {}) {
  const { exited, printed, kill } = runCommand(["serve", "--port", "0", ...config, ...args], {
    cwd: folderWith(files),
  });
  onTestFinished(() => kill("SIGKILL"));
  expect(await exited).toBe(1);
  expect(printed.stderr.trim().split("\n")).toHaveLength(1);
  return printed.stderr;
}

test.each([
  [["--host", "0.0.0.0"], "until your app's origins are named"],
  [["--turns-per-minute", "many"], "It must be a whole number"],
  [["--jwt-issuer", "app"], "either a secret or a JWKS URL"],
  [["--instructions", "missing.md"], "Can't read missing.md"],
  [["--instructions", "wide.md"], "Save it as UTF-8"],
  [["--database", "notes.txt"], "Can't open the database: file is not a database"],
  [["--config", "typo.mjs"], 'There is no option "jwtSecret"'],
])("refuses %j in one line", async (args, message) => {
  const files = {
    "wide.md": Buffer.from("\ufeffBe brief.", "utf16le"),
    "notes.txt": "These are notes. ".repeat(100),
    "typo.mjs": 'export default { jwtSecret: "secret" };',
  };
  expect(await refusal(args, files)).toContain(message);
});

test("says that a port is taken", async () => {
  const { port, close } = await listen(() => {});
  onTestFinished(close);
  expect(await refusal(["--port", `${port}`])).toContain("Choose another with --port");
});

test("on loopback, answers only to its own names and those that it was given", async () => {
  const { url } = await serve([
    "--allow-origin",
    "https://app.example",
    "--allow-host",
    "agent.example",
  ]);
  async function statusFor(host) {
    const [response] = await once(get(`${url}/healthz`, { headers: { host } }), "response");
    return response.resume().statusCode;
  }
  for (const host of ["localhost:8787", "[::1]:8787", "app.example", "agent.example:443"])
    expect(await statusFor(host)).toBe(200);
  for (const host of ["rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example"])
    expect(await statusFor(host)).toBe(403);
});

test("reads .env and instructions as Windows saves them, below the real environment", async () => {
  const dotEnv = [
    "\ufeffPAGEHAND_INSTRUCTIONS='my notes.md'",
    "  # A comment",
    "PAGEHAND_JWT_SECRET=",
    "  ",
    'export PAGEHAND_ALLOW_ORIGIN="https://a.example, https://b.example/"',
    "PAGEHAND_TURNS_PER_MINUTE = 1 # for now",
    "PAGEHAND_ALLOW_ANONYMOUS=false",
  ];
  const files = { ".env": dotEnv.join("\r\n"), "my notes.md": "\ufeffSé breve.\r\nBe kind.\r\n" };
  const { url } = await serve([], files, { PAGEHAND_ALLOW_ANONYMOUS: "true" });
  const user = connect(url, { headers: { origin: "https://b.example" } });
  expect(answerOf((await user.turn(opening())).turn)).toMatch(/\n\nSé breve\.\nBe kind\.(\n\n|$)/);
  // Two more, in case a minute ends in between.
  const later = [await user.turn(opening()), await user.turn(opening())];
  expect(later.map(({ status }) => status)).toContain(429);
});

test("logs JSON lines without the message or the secrets that it was given", async () => {
  const { url, printed, kill, output } = await serve([
    "--jwt-secret",
    "PRIVATE",
    "--allow-anonymous",
  ]);
  await connect(url, { secret: "PRIVATE".repeat(5) }).turn(opening("PRIVATE"));
  await connect(url, { headers: { authorization: "Bearer PRIVATE" } }).list();
  expect(await kill("SIGINT")).toBe(0);
  expect(
    printed.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).msg),
  ).toEqual([
    expect.stringContaining("the JWT secret has under 32 bytes"),
    "turn ended",
    expect.stringContaining("refused a token"),
  ]);
  expect(output()).not.toContain("PRIVATE");
});
