import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import type { Browser } from "playwright-core";
import * as vite from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { launchBrowser } from "../support/browser.js";
import { listen } from "../support/listen.js";
import { serveSite } from "../support/site.js";
import { PROBE_PAGE } from "./runtimes.js";

const dist = fileURLToPath(new URL("../../dist", import.meta.url));
const workerFile = readFileSync(join(dist, "browser/pagehand-worker.js"), "utf8");
const JAVASCRIPT = { "content-type": "text/javascript", "access-control-allow-origin": "*" };

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

async function open(server) {
  const page = await browser.newPage();
  onTestFinished(() => page.close().then(server.close));
  await page.goto(server.url);
  return page;
}

async function runUnder(policy, workerUrl) {
  const site = await serveSite(
    { "/": PROBE_PAGE },
    {
      headers: { "content-security-policy": `default-src 'none'; ${policy}` },
      fallback(request, response) {
        if (request.url === "/worker.js") response.writeHead(200, JAVASCRIPT).end(workerFile);
        else response.writeHead(404).end();
      },
    },
  );
  const page = await open(site);
  return page.evaluate((job) => globalThis.probe(job), {
    code: "return rtcAgent.echo(1)",
    workerUrl,
  });
}

test.each([
  ["script-src 'self' 'wasm-unsafe-eval'; worker-src blob:", undefined],
  ["script-src 'self'; worker-src 'self'", "/worker.js"],
])("a script runs under the policy %s", async (policy, workerUrl) => {
  expect(await runUnder(policy, workerUrl)).toMatchObject({ status: "success", result: 1 });
});

test.each([
  ["script-src 'self' 'wasm-unsafe-eval'", undefined, '"worker-src blob:"'],
  ["script-src 'self'; worker-src blob:", undefined, "'wasm-unsafe-eval'"],
  ["script-src 'self'; worker-src 'none'", "/worker.js", `"worker-src 'self'"`],
  ["script-src 'self'", "/missing.js", "Serve pagehand-worker.js at /missing.js"],
  ["script-src 'self'; require-trusted-types-for 'script'", undefined, "default policy"],
])("under the policy %s (worker: %s), the error names %s", async (policy, workerUrl, remedy) => {
  expect(await runUnder(policy, workerUrl)).toMatchObject({
    code: "script_unavailable",
    error: expect.stringContaining(remedy),
  });
});

/** Each writes main.js and its chunks with default settings, and gives its warnings. */
const bundlers = {
  async esbuild(entry, outdir) {
    const options = { entryPoints: [entry], outdir, bundle: true, format: "esm", minify: true };
    return (await esbuild.build(options)).warnings;
  },
  async Vite(entry, outDir) {
    const warnings = [];
    const output = { entryFileNames: "main.js" };
    const onwarn = (warning) => warnings.push(warning);
    await vite.build({
      configFile: false,
      root: join(entry, ".."),
      base: "./",
      logLevel: "silent",
      // The worker is one lazy chunk, past the size at which Vite advises splitting.
      build: {
        outDir,
        chunkSizeWarningLimit: 1000,
        rollupOptions: { input: entry, output, onwarn },
      },
    });
    return warnings;
  },
  async webpack(entry, path) {
    const stats = await promisify(webpack)({
      mode: "production",
      entry,
      output: { path, module: true, filename: "main.js" },
      experiments: { outputModule: true },
      performance: false,
    });
    return [...stats.compilation.errors, ...stats.compilation.warnings];
  },
};

test.each(Object.keys(bundlers))("bundled by %s, it runs from another origin", async (name) => {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-sandbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, "main.js"),
    `globalThis.finished = import(${JSON.stringify(join(dist, "sandbox/run-script.js"))}).then(({ runScript }) =>
       runScript({ code: "return 6 * 7", functions: [], signal: new AbortController().signal }));`,
  );
  expect(await bundlers[name](join(folder, "main.js"), join(folder, "out"))).toEqual([]);

  const assets = await listen((request, response) =>
    readFile(join(folder, "out", request.url)).then(
      (file) => response.writeHead(200, JAVASCRIPT).end(file),
      () => response.writeHead(404).end(),
    ),
  );
  onTestFinished(assets.close);
  const site = await listen((_, response) =>
    response
      .writeHead(200, {
        "content-type": "text/html",
        "content-security-policy": `default-src 'none'; script-src ${assets.url} 'wasm-unsafe-eval'; worker-src blob:`,
      })
      .end(`<script type="module" src="${assets.url}/main.js"></script>`),
  );
  const page = await open(site);
  expect((await page.evaluate(() => globalThis.finished)).outcome).toEqual({
    status: "success",
    result: 42,
  });
});

test("the worker carries the licences of what it bundles", () => {
  const notice = workerFile.slice(0, workerFile.indexOf("*/"));
  for (const holder of ["Fabrice Bellard", "Jake Teton-Landis", "Andrea Giammarchi"]) {
    expect(notice).toContain(holder);
  }
});
