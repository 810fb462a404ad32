import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import express from "express";
import { describe, expect, onTestFinished, test } from "vitest";
import { findNginx } from "../../scripts/find-programs.js";
import { resolveLimits } from "../../src/server/base/limits.js";
import { listen } from "../support/listen.js";
import { freePort } from "../support/postgres.js";
import { heldModel, startAgent, temporaryFolder } from "./agents.js";
import { answering, answerOf, connect, opening, streamedText } from "./api.js";

const readDoc = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

async function serve(listener) {
  const http = await listen(listener);
  onTestFinished(http.close);
  return http;
}

describe("the documented nginx configuration", () => {
  async function behindNginx(options) {
    const folder = temporaryFolder();
    // Under root, nginx's workers are another user.
    chmodSync(folder, 0o755);
    const shared = {
      database: join(folder, "pagehand.db"),
      trustedProxies: ["127.0.0.1"],
      ...options,
    };
    const servers = [
      await serve(startAgent(shared).listener),
      await serve(startAgent(shared).listener),
    ];
    const port = await freePort();
    const site = /```nginx\n(.*?)```/s
      .exec(readDoc("deploy.md"))[1]
      .replace("443 ssl", `127.0.0.1:${port}`)
      .replace(/ssl_certificate.*/g, "")
      .replace(":8787;", `:${servers[0].port};`)
      .replace(":8788;", `:${servers[1].port};`);
    const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
      (name) => `${name}_temp_path ${name};`,
    );
    const config = join(folder, "nginx.conf");
    writeFileSync(
      config,
      `daemon off; pid pid; error_log log; events {} http { access_log off; ${paths.join(" ")} ${site} }`,
    );
    const nginx = spawn(findNginx(), ["-p", folder, "-c", config], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    const exited = once(nginx, "exit");
    onTestFinished(async () => void (nginx.kill() && (await exited)));
    const url = `http://127.0.0.1:${port}/agent`;
    await expect.poll(async () => (await fetch(`${url}/healthz`)).status).toBe(200);
    return { url, servers };
  }

  test("passes text on as it is written", async () => {
    const model = heldModel();
    const stream = await connect((await behindNginx({ model })).url).open("/turn", opening());
    await expect.poll(() => streamedText(stream)).toBe("One.");
    model.release();
    expect(answerOf((await stream.done).turn)).toBe("One. Two.");
  });

  test("goes on with a turn when a server is gone, and words its own 413", async () => {
    const { url, servers } = await behindNginx({});
    const [user, start] = [connect(url), opening("ping")];
    await user.turn(start);
    await servers[0].close();
    const result = answering(start, "x".repeat(2e6));
    for (const body of [result, result]) expect((await user.turn(body)).turn.status).toBe("DONE");
    const { status, error } = await user.turn(opening("x".repeat(12e6)));
    expect([status, error.code]).toEqual([413, "body_too_large"]);
  });

  test("admits a file of the largest size", async () => {
    const user = connect((await behindNginx({})).url);
    expect((await user.upload("x".repeat(10 * 2 ** 20))).status).toBe(200);
  });

  test("puts the client's address last in X-Forwarded-For, after whatever the client claims", async () => {
    const seen = [];
    const authenticate = (request) => void seen.push(request.headers.get("x-forwarded-for"));
    const { url } = await behindNginx({ authenticate });
    await connect(url, { headers: { "x-forwarded-for": "192.0.2.1" } }).list();
    expect(seen).toEqual(["192.0.2.1, 127.0.0.1"]);
  });
});

test.each([
  ["alone", []],
  ["behind express.json()", [express.json()]],
  ["behind express.raw()", [express.raw({ type: "*/*" })]],
  ["behind express.text()", [express.text({ type: "*/*" })]],
])("mounts in Express %s", async (_, parsers) => {
  const before = globalThis.Response;
  const app = express().use("/api/agent", ...parsers, startAgent().listener);
  const url = `${(await serve(app)).url}/api/agent`;
  const [user, start] = [connect(url), opening("ping é😀")];
  expect((await user.turn(start)).turn.text).toBe("ping é😀");
  expect(answerOf((await user.turn(answering(start))).turn)).toBe("Got pong.");
  expect((await user.turn(`${"[".repeat(40_000)}${"]".repeat(40_000)}`)).status).toBeOneOf([
    400, 413,
  ]);
  expect((await user.remove(start)).deleted).toBe(true);
  expect((await fetch(`${url}/pagehand.js`)).status).toBe(200);
  expect(globalThis.Response).toBe(before);
});

test("the docs give every limit with its default", () => {
  const rows = readDoc("server.md")
    .split("## Limits")[1]
    .matchAll(/^\| `(\w+)` +\| ([\d,]+)/gm);
  const documented = Array.from(rows, ([, name, value]) => [
    name,
    Number(value.replaceAll(",", "")),
  ]);
  expect(Object.fromEntries(documented)).toEqual(resolveLimits());
});
