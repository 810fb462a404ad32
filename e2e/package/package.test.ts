// Installs the package as a user would, from a tarball and from this repository's last commit.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import express from "express";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { listen } from "../support/listen.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "pagehand-package-"));
const tool = (name) => join(root, "node_modules/.bin", name);
const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });

/** An app with React and Vue of its own, into which the README's command installs the package. */
const frameworksApp = join(scratch, "frameworks");
const tarball = () =>
  join(
    frameworksApp,
    readdirSync(frameworksApp).find((name) => name.endsWith(".tgz")),
  );
const browser = await launchBrowser();
const FRAMEWORKS = ["react", "react-dom", "vue"];

function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

beforeAll(async () => {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const dependencies = Object.fromEntries(FRAMEWORKS.map((name) => [name, devDependencies[name]]));
  writeFiles(frameworksApp, { "package.json": JSON.stringify({ dependencies }) });
  const [command] = /^npm install .+/m.exec(readFileSync(join(root, "README.md"), "utf8"));
  await run(frameworksApp, "sh", "-c", command.replace("/path/to/pagehand", `'${root}'`));
});
afterAll(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const CONFIG = `import { call, scriptedModel } from "pagehand/testing";
export default {
  model: scriptedModel(({ step, results }) => [
    call("math_double", { n: 2 }),
    call("script", { code: "return await rtcAgent.math.double({ n: " + results[0]?.result + " as number })" }),
    "The result is " + results[0]?.result + ".",
  ][step]),
};`;

const app = (schema) => `document.querySelector("rtc-agent").agentConfig = {
  name: "App",
  groups: [{ name: "math", functions: [{ name: "double", description: "Doubles", ${schema} handler: ({ n }) => n * 2 }] }],
};`;

const BUNDLERS = {
  // Vitest sets NODE_ENV to "test", under which Vite would make a development build.
  Vite: (folder) => run(folder, "env", "NODE_ENV=production", tool("vite"), "build"),
  esbuild: (folder) =>
    run(folder, tool("esbuild"), "src/index.js", "--bundle", "--outfile=dist/main.js"),
  webpack: (folder) =>
    run(
      folder,
      process.execPath,
      "-e",
      `require(${JSON.stringify(join(root, "node_modules/webpack"))})({ mode: "production" }, (error, stats) => {
      if (error || stats.hasErrors()) throw error ?? new Error(stats.toString());
    })`,
    ),
};

async function expectWorkingChat(publicFolder) {
  const site = await listen(express().use(express.static(publicFolder)));
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(site.close));
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(site.url);
  await page.getByRole("textbox").fill("Double it twice");
  await page.keyboard.press("Enter");
  await page.getByText("The result is 8.").first().waitFor({ timeout: 60_000 });
  expect(errors).toEqual([]);
}

test("publint and are-the-types-wrong find nothing", async () => {
  expect((await run(root, tool("publint"), "run", tarball(), "--strict")).stdout).toContain(
    "All good",
  );
  await run(root, tool("attw"), tarball(), "--profile", "esm-only");
});

test("every link in the package's docs leads to a file that it has", () => {
  const installed = join(frameworksApp, "node_modules/pagehand");
  const links = readdirSync(installed, { recursive: true })
    .filter((path) => path.endsWith(".md") && !path.startsWith("node_modules"))
    .flatMap((path) => {
      const prose = readFileSync(join(installed, path), "utf8").replace(/```.*?```|`.*?`/gs, "");
      const targets = prose.matchAll(/\]\((?!https?:)([^)#]+)/g);
      return Array.from(targets, ([, target]) => ({ path, target: join(dirname(path), target) }));
    });
  expect(links).toContainEqual({ path: "docs/element.md", target: "docs/images/element.png" });
  expect(links.filter(({ target }) => !existsSync(join(installed, target)))).toEqual([]);
});

describe("a production build with React and Vue", () => {
  const APP = {
    "index.html": `<!doctype html><link rel="icon" href="data:,"><div id="vue"></div><div id="react"></div><script type="module" src="/main.js"></script>`,
    "main.js": `
      import * as forReact from "pagehand/react";
      import * as forVue from "pagehand/vue";
      import { createElement } from "react";
      import { createRoot } from "react-dom/client";
      import { createApp, h } from "vue";
      const options = { baseUrl: "/agent" };
      createRoot(document.querySelector("#react")).render(
        createElement(forReact.AgentProvider, options, createElement(forReact.AgentChat, { inline: true })),
      );
      createApp({ render: () => h(forVue.AgentChat, { inline: true }) })
        .use(forVue.AgentProvider, options)
        .mount("#vue");`,
  };

  /** Builds the app with Vite, unconfigured, and opens it. */
  async function open(folder) {
    writeFiles(folder, APP);
    await BUNDLERS.Vite(folder);
    const site = await listen(express().use(express.static(join(folder, "dist"))));
    const page = await browser.newPage();
    onTestFinished(() => page.close().then(site.close));
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(site.url);
    return { page, errors };
  }

  test("shows both chats after the README's install", async () => {
    const { page, errors } = await open(frameworksApp);
    for (const id of ["#react", "#vue"]) await page.locator(id).getByRole("textbox").waitFor();
    expect(errors).toEqual([]);
  });

  test("names the second copy of each if the package is only a link", async () => {
    const folder = join(scratch, "linked");
    mkdirSync(join(folder, "node_modules"), { recursive: true });
    symlinkSync(root, join(folder, "node_modules/pagehand"));
    for (const name of FRAMEWORKS)
      symlinkSync(join(frameworksApp, "node_modules", name), join(folder, "node_modules", name));
    const { errors } = await open(folder);
    await expect
      .poll(() => errors.join(), { timeout: 20_000 })
      .toContain("different copy of React");
    expect(errors.join()).toContain("different copy of Vue");
  });
});

describe.each([
  ["a tarball", tarball],
  ["a git URL", () => `git+${pathToFileURL(root)}`],
])("installed from %s", (name, source) => {
  const folder = join(scratch, name.replaceAll(" ", "-"));
  const write = (path, text) => writeFiles(folder, { [path]: text });
  let serverUrl = "";

  beforeAll(async () => {
    write("package.json", "{}");
    write("config.mjs", CONFIG);
    await run(folder, "npm", "install", source());
    // In a group of its own, since npx doesn't pass a signal on to the command.
    const server = spawn(
      "npx",
      ["--no", "pagehand", "serve", "--port", "0", "--config", "config.mjs"],
      { cwd: folder, detached: true },
    );
    let printed = "";
    server.stderr.on("data", (text) => {
      printed += text;
    });
    while (!serverUrl) {
      await Promise.race([
        once(server.stderr, "data"),
        once(server, "exit").then(() => Promise.reject(new Error(printed))),
      ]);
      serverUrl = /listening on (\S+)\n/.exec(printed)?.[1] ?? "";
    }
    return () => void process.kill(-server.pid);
  });

  test("brings no model runtime, framework or test", () => {
    expect(
      ["node-llama-cpp", "react", "vue"].filter((peer) =>
        existsSync(join(folder, "node_modules", peer)),
      ),
    ).toEqual([]);
    const files = readdirSync(join(folder, "node_modules/pagehand/dist"), { recursive: true });
    expect(files.filter((file) => file.includes(".test."))).toEqual([]);
  });

  test("declares every package that it imports", () => {
    const installed = join(folder, "node_modules/pagehand");
    const { dependencies, peerDependencies } = JSON.parse(
      readFileSync(join(installed, "package.json"), "utf8"),
    );
    const modules = readdirSync(join(installed, "dist"), { recursive: true }).filter(
      (file) =>
        /\.(js|d\.ts)$/.test(file) && !/^browser|(worker|thread)-source|page-files/.test(file),
    );
    const imported = modules.flatMap((file) =>
      Array.from(
        readFileSync(join(installed, "dist", file), "utf8").matchAll(
          /(?:^(?:import|export|}).* from |import\()"((?:@[\w-]+\/)?[a-z][\w.-]*)["/]/gm,
        ),
        ([, name]) => name,
      ),
    );
    expect(imported).toContain("hono");
    expect(
      [...new Set(imported)].filter((name) => !(name in { ...dependencies, ...peerDependencies })),
    ).toEqual([]);
  });

  test("its browser entries can be imported on a server", async () => {
    const script =
      'for (const entry of ["", "/element", "/devtools", "/webmcp", "/page", "/openapi"]) console.log(Object.keys(await import("pagehand" + entry)).length > 0)';
    expect((await run(folder, process.execPath, "--input-type=module", "-e", script)).stdout).toBe(
      "true\n".repeat(6),
    );
  });

  test("a page with one script tag completes a turn with a call and a script", async () => {
    write(
      "plain/index.html",
      `<!doctype html><rtc-agent inline></rtc-agent><script type="module">import "${serverUrl}/pagehand.js";\n${app("")}</script>`,
    );
    await expectWorkingChat(join(folder, "plain"));
  });

  test.each(Object.keys(BUNDLERS))(
    "so does an app built with %s, unconfigured",
    async (bundler) => {
      const html = (src) =>
        `<!doctype html><rtc-agent inline server-url="${serverUrl}"></rtc-agent><script ${src}></script>`;
      write(`${bundler}/index.html`, html('type="module" src="/src/index.js"'));
      write(
        `${bundler}/src/index.js`,
        `import { z } from "pagehand/element";\n${app("zodSchema: z.object({ n: z.number() }),")}`,
      );
      await BUNDLERS[bundler](join(folder, bundler));
      if (bundler !== "Vite") write(`${bundler}/dist/index.html`, html('src="/main.js"'));
      await expectWorkingChat(join(folder, bundler, "dist"));
    },
  );
});
