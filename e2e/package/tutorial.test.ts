// Follows `docs/tutorial.md` block by block. Only the model and the proxy are the test's own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { chatCompletions } from "../providers/servers/chat-completions.js";
import { KEY, startStrictServer } from "../providers/servers/strict-server.js";
import { launchBrowser } from "../support/browser.js";
import { freePort } from "../support/postgres.js";
import { run } from "./next-stage.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "pagehand-tutorial-"));
const folder = join(scratch, "notes");
const [port, httpsPort] = [await freePort(), await freePort()];
const DOMAIN = "notes.example.com";

const model = await startStrictServer(chatCompletions);
const browser = await launchBrowser([`--host-resolver-rules=MAP ${DOMAIN} 127.0.0.1:${httpsPort}`]);
const page = await browser.newPage({ ignoreHTTPSErrors: true });
page.setDefaultTimeout(60_000);

const tutorial = readFileSync(join(root, "docs/tutorial.md"), "utf8")
  .replaceAll("3000", String(port))
  .replace("/path/to/pagehand", `'${root}'`);

let server: { command: string; stop(): Promise<unknown> } | undefined;

afterAll(async () => {
  await Promise.all([browser.close(), model.close(), server?.stop()]);
  rmSync(scratch, { recursive: true });
});

/** Does what the code blocks under a numbered heading say. */
async function follow(step) {
  const [section] = new RegExp(`^## ${step}\\. .*?(?=^## )`, "ms").exec(tutorial);
  for (const [, language, code] of section.matchAll(/^```(\w*)\n(.*?)^```/gms)) {
    const path = /^(?:\/\/|#|<!--) (\S+)/.exec(code)?.[1];
    if (language === "diff") applyDiff(join(folder, path), code);
    else if (path) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), code);
    } else if (code.includes("server.js")) await startServer(code);
    else if (language === "sh" && !code.startsWith("caddy"))
      await run(code.startsWith("mkdir") ? scratch : folder, "sh", "-ec", code);
  }
}

function applyDiff(file, diff) {
  let text = readFileSync(file, "utf8");
  for (const hunk of diff.replace(/^#.*\n/, "").split("@@\n")) {
    const before = hunk.replace(/^\+.*\n/gm, "").replace(/^./gm, "");
    expect(text.split(before), before).toHaveLength(2);
    text = text.replace(before, () => hunk.replace(/^./gm, ""));
  }
  writeFileSync(file, text);
}

async function startServer(command) {
  await server?.stop();
  // These win over `.env`.
  const env = {
    ...process.env,
    NODE_ENV: undefined,
    PAGEHAND_MODEL: "scripted",
    PAGEHAND_MODEL_URL: `${model.url}/v1`,
    PAGEHAND_MODEL_KEY: KEY,
  };
  const stdio = ["ignore", "pipe", "inherit"];
  const child = spawn("sh", ["-c", `exec env ${command}`], { cwd: folder, env, stdio });
  const exited = once(child, "exit");
  server = { command, stop: () => Promise.all([child.kill(), exited]) };
  const [printed] = await Promise.race([once(child.stdout, "data"), exited]);
  expect(String(printed)).toContain("Open http");
}

/** Does what Caddy would, with a certificate of its own. */
async function startProxy() {
  const options = "-x509 -newkey rsa:2048 -nodes -subj /CN=notes -keyout key -out cert";
  await run(scratch, "openssl", "req", ...options.split(" "));
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(scratch, name)));
  const proxy = createServer({ key, cert }, (request, response) => {
    const headers = { ...request.headers, "x-forwarded-for": "198.51.100.7" };
    const { method, url: path } = request;
    const onward = forward({ host: "127.0.0.1", port, method, path, headers }, (answer) =>
      answer
        .on("error", () => response.destroy())
        .pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(proxy.listen(httpsPort, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
}

const part = (name) => page.locator(`[part~="${name}"]`);
const sees = (text) => page.getByText(text).first().waitFor();
const listed = () => page.locator("#notes li").allTextContents();
const calling = (name, args = {}) => ({ calls: [{ name, args }] });

async function say(text, ...replies) {
  model.script = replies;
  const composer = page.getByRole("textbox", { name: "Message" });
  await composer.or(part("launcher").filter({ visible: true })).waitFor();
  if (!(await composer.isVisible())) await part("launcher").click();
  await composer.fill(text);
  await composer.press("Enter");
}

async function addNote(text) {
  await say(`Note: ${text}`, calling("addNote", { text }), { text: `I've added “${text}”.` });
  await sees(`I've added “${text}”.`);
  await part("stop").waitFor({ state: "detached" });
  return JSON.parse(model.requests.at(-1).results.at(-1).split("\n")[0]).result;
}

async function signIn(user, password) {
  await page.getByLabel("User").fill(user);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
  // A chat that the last user left open closes.
  await part("launcher").waitFor();
}

test("the tutorial leads from an empty folder to a deployed agent with sign-in", {
  timeout: 900_000,
}, async () => {
  const home = `http://localhost:${port}`;
  await follow(1);
  await follow(2);
  await page.goto(home);
  await say("Hello", { text: "How can I help?" });
  await sees("How can I help?");
  await page.reload();
  await sees("How can I help?");

  await follow(3);
  await page.reload();
  const milk = await addNote("Buy milk");
  expect(await listed()).toEqual(["Buy milk"]);

  await follow(4);
  await page.reload();
  await addNote("Buy tea");
  await part("undo-button").click();
  await expect.poll(listed, { timeout: 60_000 }).toEqual(["Buy milk"]);
  await say("Delete the milk note", calling("deleteNote", { id: milk.id }), { text: "It's gone." });
  await sees("Delete “Buy milk”?");
  await page.reload();
  await part("approve").click();
  await sees("It's gone.");
  expect(await listed()).toEqual([]);

  await follow(5);
  expect((await fetch(`${home}/agent/chat/v1/conversations`)).status).toBe(401);
  await page.reload();
  await signIn("guest", "SECOND_PASSWORD");
  await addNote("Call the plumber");
  expect((await page.request.get(`${home}/agent/console`)).status()).toBe(403);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Password").waitFor();
  await page.goBack();
  await signIn("owner", "FIRST_PASSWORD");
  await addNote("Read the console");
  expect(await listed()).toEqual(["Read the console"]);
  expect(await part("user-message").count()).toBe(1);
  await page.goto(`${home}/agent/console`);
  await page.getByRole("link", { name: "Conversations" }).first().click();
  await sees("Note: Call the plumber");

  await follow(6);
  await startProxy();
  await page.goto(`https://${DOMAIN}`);
  await signIn("guest", "SECOND_PASSWORD");

  await say("What do I have?", calling("listNotes"), { text: "You have no notes." });
  await sees("You have no notes.");
  await startServer(server.command);
  await page.reload();
  await sees("You have no notes.");
  await addNote("Back up the database");
  expect(await page.evaluate(`fetch("/agent/healthz").then(({ status }) => status)`)).toBe(200);
});
