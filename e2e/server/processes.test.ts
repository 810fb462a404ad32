import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startServe } from "../support/command.js";
import { temporaryFolder } from "./agents.js";
import { answerOf, connect, opening, streamedText } from "./api.js";
import { describeStores } from "./stores.js";

const config = fileURLToPath(new URL("crashing-agent.js", import.meta.url));

describeStores((create) => {
  async function startServers(count, leaseMs = 3_000) {
    const { database, query } = await create();
    const cwd = temporaryFolder();
    const env = { NOTES: join(cwd, "notes"), HOLD: join(cwd, "hold"), LEASE_MS: leaseMs };
    for (const file of [env.NOTES, env.HOLD]) writeFileSync(file, "");
    const start = async () => {
      const server = await startServe(["--config", config, "--database", database], { env, cwd });
      onTestFinished(() => server.kill("SIGKILL"));
      return server;
    };
    return {
      query,
      servers: await Promise.all(Array.from({ length: count }, start)),
      notes: () => readFileSync(env.NOTES, "utf8").split("\n").filter(Boolean),
      release: () => rmSync(env.HOLD),
    };
  }

  test("servers start on an empty database at the same moment, and all take turns", async () => {
    const { servers, query, release } = await startServers(4, 60_000);
    release();
    const replies = await Promise.all(
      [...servers, ...servers, ...servers].map(({ url }) => connect(url).turn(opening())),
    );
    expect(replies.map(({ turn }) => turn.status)).toEqual(Array(12).fill("DONE"));
    expect(await query("select version from pagehand_schema")).toEqual([{ version: 2 }]);
  });

  test("after a SIGKILL another server redoes a step, but not a server tool", async () => {
    const { servers, notes, release } = await startServers(2);
    const here = connect(servers[0].url);
    const [writing, paying] = [opening(), opening("pay")];
    await Promise.all([writing, paying].map((start) => here.open("/turn", start)));
    const watchers = await Promise.all(
      [writing, paying].map(({ ids }) => here.via(servers[1].url).open("/watch", ids)),
    );
    await expect
      .poll(() => [notes().sort(), streamedText(watchers[0])])
      .toEqual([["paid", "step"], "One."]);
    await servers[0].kill("SIGKILL");
    const isReset = ({ turn }) => turn?.attempt === 1 && turn.steps.length === 0;
    await expect.poll(() => watchers[0].events.some(isReset)).toBe(true);
    release();

    const [written, paid] = await Promise.all(watchers.map(({ done }) => done));
    expect([written.turn.status, answerOf(written.turn)]).toEqual(["DONE", "One. Two."]);
    expect([paid.turn.status, answerOf(paid.turn)]).toEqual(["DONE", "unknown"]);
    expect(notes().sort()).toEqual(["paid", "step", "step"]);
  });

  test("on SIGTERM a server stops listening, finishes its step and exits with 0", async () => {
    const { servers, notes, release } = await startServers(1, 60_000);
    const [{ url, kill }] = servers;
    const stream = await connect(url).open("/turn", opening());
    await expect.poll(notes).toEqual(["step"]);
    const exited = kill("SIGTERM");
    const isHealthy = () =>
      fetch(`${url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      );
    await expect.poll(isHealthy).toBe(false);
    release();
    const { turn } = await stream.done;
    expect([turn.status, answerOf(turn), await exited]).toEqual(["DONE", "One. Two.", 0]);
  });
});
