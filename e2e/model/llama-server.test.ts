// The adapter for OpenAI-compatible servers against one that we didn't write: llama.cpp's, serving the
// default model's file.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { AgentClient } from "pagehand";
import { expect, onTestFinished, test, vi } from "vitest";
import { findProgram } from "../../scripts/find-programs.js";
import { DEFAULT_SOURCE } from "../../src/server/models/local/local-model.js";
import { getModelFile } from "../../src/server/models/local/model-file.js";
import { startServe } from "../support/command.js";

/** llama-server sends nothing while it reads a prompt, which takes minutes on a busy CPU. */
const CONFIG = "export default { limits: { modelSilenceMs: 900_000, modelStepMs: 900_000 } };";

function findLlamaServer() {
  const path = process.env.LLAMA_SERVER_PATH || findProgram("llama-server");
  if (path && existsSync(path)) return path;
  throw new Error(
    "This test needs llama.cpp's llama-server. Install it with `brew install llama.cpp`, " +
      "`winget install llama.cpp` or `conda install -c conda-forge llama.cpp`, " +
      "and put it on the PATH or set LLAMA_SERVER_PATH to it.",
  );
}

/** The model calls functions well only when they are introduced in its own template's words. */
async function chatTemplate(file) {
  const key = "tokenizer.chat_template";
  const header = await buffer(createReadStream(file, { end: 2 ** 24 }));
  // In a GGUF file, a key is followed by a 4-byte type, and a string starts with its 8-byte length.
  const start = header.indexOf(key) + key.length + 4 + 8;
  const own = header.toString("utf8", start, start + header.readUInt32LE(start - 8));
  return (await readFile(new URL("calls-as-text.jinja", import.meta.url), "utf8")) + own;
}

/** Resolves with the server's URL, once it has loaded the model. */
async function startLlamaServer() {
  const program = findLlamaServer();
  const file = await getModelFile(DEFAULT_SOURCE, new AbortController().signal);
  const child = spawn(program, [
    ...["--model", file, "--host", "127.0.0.1", "--port", "0"],
    ...["--ctx-size", "8192", "--parallel", "1", "--temp", "0"],
    ...["--jinja", "--chat-template", await chatTemplate(file)],
  ]);
  const exited = once(child, "close");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });

  let output = "";
  return new Promise((resolve, reject) => {
    function read(text) {
      output += text;
      const url = /listening on (http\S+)\s/.exec(output)?.[1];
      if (url) resolve(url);
    }
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(`llama-server ended:\n${output}`)), reject);
  });
}

test("a turn with a call goes through llama-server, by --model-url", async () => {
  const modelUrl = await startLlamaServer();
  const folder = await mkdtemp(join(tmpdir(), "pagehand-llama-server-"));
  await writeFile(join(folder, "config.mjs"), CONFIG);
  const flags = ["--model", "smollm3", "--model-url", `${modelUrl}/v1`, "--config", "config.mjs"];
  const server = await startServe(flags, { cwd: folder });
  const client = new AgentClient({ baseUrl: server.url });
  onTestFinished(async () => {
    client.destroy();
    await server.kill();
    await rm(folder, { recursive: true });
  });

  const getWeather = vi.fn(() => ({ celsius: 23, sky: "foggy" }));
  client.registerFunction("getWeather", getWeather, {
    description: "Get the current weather in a city.",
    parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  });
  const answer = await client.sendMessage("Call getWeather for Oslo, and tell me the temperature.");

  const given = getWeather.mock.calls.map(([params]) => params);
  expect(given, answer.content).toEqual([{ city: "Oslo" }]);
  expect(answer).toMatchObject({ status: "DONE", content: expect.stringContaining("23") });
}, 1_200_000);
