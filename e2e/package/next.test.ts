// Builds and drives `examples/next`, and an app made of the files in `docs/next.md`.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { NEXT, openApp, run, startApp } from "./next-stage.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pagehand-next-")));
const example = join(scratch, "example");
const browser = await launchBrowser();

beforeAll(async () => {
  const filter = (path) => !/^(node_modules|\.next|\.env.*|pagehand\.db.*)$/.test(basename(path));
  cpSync(join(root, "examples/next"), example, { recursive: true, filter });
  // Its `.npmrc` makes npm pack the folder and install that.
  await run(example, "npm", "pkg", "set", `dependencies.pagehand=file:${root}`);
  await run(example, "npm", "install", "--no-audit");
});
afterAll(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

function edit(file, old, replacement) {
  writeFileSync(file, readFileSync(file, "utf8").replace(old, replacement));
}

/** It has no model and no database, and must neither complain nor make one. */
async function build(folder, ...flags) {
  expect(await run(folder, process.execPath, NEXT, "build", ...flags)).not.toMatch(/warning/i);
  expect(existsSync(join(folder, "pagehand.db"))).toBe(false);
}

describe.each(["start", "dev"])("the example under next %s", (command) => {
  let app: Awaited<ReturnType<typeof startApp>>;
  beforeAll(async () => {
    if (command === "start") await build(example);
    app = await startApp(example, NEXT, command, "--hostname", "localhost");
    return app.close;
  });

  async function signIn(role) {
    const opened = await openApp(browser, app, "/");
    await opened.page.getByRole("button", { name: `Sign in as ${role}` }).click();
    await opened.page.getByRole("heading", { name: "Contacts" }).waitFor();
    return opened;
  }

  test("an admin's turn creates a contact, follows the redirect and reads it back", async () => {
    const { page, say } = await signIn("admin");
    const lena = { name: "Lena Fischer", company: "Alder Books", value: 15_000 };
    const { results, instructions } = await say(
      [["createContact", lena]],
      [["addNote", { id: 7, text: "Met at the fair" }], ["readContact"]],
      [["readAuditLog"]],
    );
    expect(instructions).toContain("You help an admin");
    expect(results).toMatchObject([
      { status: "success", result: { redirectedTo: "/contacts/7" } },
      { status: "success" },
      { result: { ...lena, notes: [{ text: "Met at the fair" }] } },
      { result: [{ change: "Added Lena Fischer" }, { change: "Wrote a note on Lena Fischer" }] },
    ]);
    expect(await page.locator("main h1").textContent()).toContain("Lena Fischer");
  });

  test("a viewer has another agent, and the next user sees nothing of their chat", async () => {
    const { page, say } = await signIn("viewer");
    const { results, tools, instructions } = await say(
      [["readAuditLog"]],
      [["navigateToPage", { page: "pipeline" }]],
    );
    expect(instructions).toContain("You help a viewer");
    expect(tools).toContain("findContacts");
    for (const name of ["readAuditLog", "createContact"]) expect(tools).not.toContain(name);
    expect(results).toMatchObject([
      { status: "error" },
      { result: { navigatedTo: "/contacts", requested: "/pipeline" } },
    ]);

    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("button", { name: "Sign in as admin" }).click();
    await page.getByRole("heading", { name: "Contacts" }).waitFor();
    expect((await say()).tools).toEqual(expect.arrayContaining(["readAuditLog", "createContact"]));
    expect(app.model.requests.at(-1).results).toEqual([]);
  });

  test("after an action, the next call and the context have the new data", async () => {
    const { say } = await signIn("admin");
    const stages = ["won", "lost", "proposal", "lead", "won", "lost"];
    const { results, news } = await say(
      [["navigateToPage", { page: "contact", id: 2 }]],
      ...stages.map((stage) => [["setStage", { id: 2, stage }], ["readContact"]]),
    );
    expect(results.flatMap(({ result }) => result?.stage ?? [])).toEqual(stages);
    const inContext = news.slice(2).map((text) => /on screen.*?stage\W+(\w+)/.exec(text)?.[1]);
    expect(inContext).toEqual(stages);
  });

  test("the admin's header leads to the console", async () => {
    const { page } = await signIn("admin");
    await page.getByRole("link", { name: "Console" }).click();
    await page.getByRole("heading", { name: "Overview" }).waitFor();
    expect((await page.request.get(`${app.url}/agent/console/api/session`)).status()).toBe(200);
  });

  test.runIf(command === "dev")("an edit to the server's options takes effect", async () => {
    const { say } = await signIn("viewer");
    const file = join(example, "app/agent/[...path]/route.ts");
    edit(file, /You help a viewer(.*)/s, 'You help a guest$1console.log("The edit is loaded");');
    async function printedAfterRequest() {
      await fetch(`${app.url}/agent/healthz`);
      return app.printed();
    }
    await expect.poll(printedAfterRequest, { timeout: 90_000 }).toContain("The edit is loaded");
    expect((await say()).instructions).toContain("You help a guest");
  });
});

describe("the guide's app, built with webpack to stand alone", () => {
  let app: Awaited<ReturnType<typeof startApp>>;
  beforeAll(async () => {
    const folder = join(scratch, "guide");
    const guide = readFileSync(join(root, "docs/next.md"), "utf8");
    for (const [, code, path] of guide.matchAll(/^```tsx?\n(\/\/ (\S+)\n.*?)^```/gms)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), code);
    }
    // A sign-in by cookie, and pages that are slow or turn the user away.
    cpSync(join(root, "e2e/package/next-lab"), folder, { recursive: true });
    edit(join(folder, "app/assistant.tsx"), ".push, [", '$&{ name: "lab", path: "/lab/:name" },');
    for (const name of ["package.json", "tsconfig.json", "node_modules"])
      renameSync(join(example, name), join(folder, name));
    await build(folder, "--webpack");

    // The output is moved and the rest deleted, so that it can use nothing outside itself.
    const deployed = join(scratch, "deployed");
    renameSync(join(folder, ".next/standalone"), deployed);
    renameSync(join(folder, ".next/static"), join(deployed, ".next/static"));
    rmSync(folder, { recursive: true });
    app = await startApp(deployed, "server.js");
    return app.close;
  });
  const open = (role) => openApp(browser, app, "/lab", { role });

  test("an admin saves a note and reads it back, and a viewer can only read it", async () => {
    const admin = await open("admin");
    const saved = await admin.say([["createNote", { text: "Hi" }]], [["readNote"], ["countNotes"]]);
    expect(saved.results.map(({ result }) => result)).toEqual([
      { redirectedTo: "/notes/1" },
      "Hi",
      1,
    ]);

    const viewer = await openApp(browser, app, "/notes/1", { role: "viewer" });
    const { results, tools } = await viewer.say([["readNote"]]);
    expect(results).toMatchObject([{ result: "Hi" }]);
    for (const name of ["createNote", "countNotes"]) expect(tools).not.toContain(name);
  });

  test("the console's page is in the build, and only an admin opens it", async () => {
    const admin = await openApp(browser, app, "/agent/console/", { role: "admin" });
    await admin.page.getByRole("heading", { name: "Overview" }).waitFor();
    const viewer = await open("viewer");
    expect((await viewer.page.request.get(`${app.url}/agent/console`)).status()).toBe(403);
  });

  test("a page that is slow to render has its new data after each of 14 actions", async () => {
    const { say } = await open("viewer");
    const steps = Array.from({ length: 14 }, () => [["save"], ["read"]]);
    const { results, news } = await say([["read"]], ...steps);
    const [first, ...counts] = results.flatMap(({ result }) => result?.count ?? []);
    const expected = steps.map((_, index) => first + index + 1);
    expect(counts).toEqual(expected);
    expect(news.slice(2).map((text) => Number(/count is (\d+)/.exec(text)?.[1]))).toEqual(expected);
  });

  test.each(["slow", "streamed"])(
    "a navigation and a redirect wait for a %s page",
    async (name) => {
      const { say } = await open("viewer");
      const { results } = await say([
        ["navigateToPage", { page: "lab", name }],
        ["read"],
        ["navigateToPage", { page: "lab", name: "guarded" }],
        ["read"],
        ["save", { to: `/lab/${name}` }],
        ["read"],
      ]);
      expect(results.map(({ result }) => result)).toMatchObject([
        { navigatedTo: `/lab/${name}` },
        { page: name },
        { navigatedTo: "/lab", requested: "/lab/guarded" },
        { page: "first" },
        { redirectedTo: `/lab/${name}` },
        { page: name },
      ]);
    },
  );

  test("an action whose redirect loads a new document has succeeded", async () => {
    const { page, say } = await open("viewer");
    await page.evaluate(() => Object.assign(window, { isFirstDocument: true }));
    const { results } = await say([["save", { to: "/lab/leave" }]], [["read"]]);
    expect(await page.evaluate(() => window.isFirstDocument)).toBeUndefined();
    expect(results).toMatchObject([
      { status: "success", result: { redirectedTo: "/lab/leave" } },
      { result: { page: "first" } },
    ]);
  });

  test("an action that refuses says why", async () => {
    const { say } = await open("viewer");
    const { results } = await say([["save", { to: "forbidden" }]], [["save", { to: "notFound" }]]);
    expect(results).toMatchObject([
      { status: "error", error: "The user isn't allowed to do this (403)." },
      { status: "error", error: "What the call refers to wasn't found (404)." },
    ]);
  });
});
