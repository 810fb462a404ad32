import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createLocalModel } from "./local-model.js";
import { getModelFile } from "./model-file.js";

const { signal } = new AbortController();
const GGUF = Buffer.from(`GGUF${"weights ".repeat(1000)}`);
let folder = "";
let stderr = "";

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "pagehand-local-"));
  vi.stubEnv("PAGEHAND_CACHE_DIR", join(folder, "cache"));
  vi.stubEnv("HF_TOKEN", "");
  stderr = "";
  vi.spyOn(process.stderr, "write").mockImplementation((text) => {
    stderr += text;
    return true;
  });
});

afterEach(async () => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  await rm(folder, { recursive: true });
});

async function serveHub(files) {
  const hub = { requests: [], status: 200, send: (response, body) => response.end(body) };
  const server = createServer((request, response) => {
    hub.requests.push(request.url);
    if (hub.status !== 200) return response.writeHead(hub.status).end();
    if (request.url.startsWith("/api/")) {
      const listing = Object.entries(files).map(([path, body]) => ({
        path,
        size: body.length,
        lfs: { oid: createHash("sha256").update(body).digest("hex") },
      }));
      return response.end(JSON.stringify(listing));
    }
    const from = Number(/\d+/.exec(request.headers.range ?? "0")[0]);
    const body = files[request.url.split("/resolve/main/")[1]].subarray(from);
    hub.send(response.writeHead(from ? 206 : 200, { "content-length": body.length }), body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}/`);
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return hub;
}

const cached = () => readdir(join(folder, "cache/models"));

const json = (value) => Buffer.from(JSON.stringify(value));

/** Every weight in row r is r + 1, so that rows can be told apart. */
function shard(shapes) {
  const header = {};
  const data = [];
  for (const [name, shape] of Object.entries(shapes)) {
    const start = data.length * 2;
    for (let row = 1; row <= shape[0]; row++) {
      const bits = new Uint32Array(Float32Array.of(row).buffer)[0] >>> 16;
      data.push(...Array(shape[1] ?? 1).fill(bits));
    }
    header[name] = { dtype: "BF16", shape, data_offsets: [start, data.length * 2] };
  }
  const list = json(Object.fromEntries(Object.entries(header).reverse()));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(list.length)).buffer),
    list,
    Buffer.from(Uint16Array.from(data).buffer),
  ]);
}

const SPLIT = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
const [FIRST, SECOND] = [1, 2].map((number) => `model-0000${number}-of-00002.safetensors`);

/** One layer with two heads. */
function tinyCheckpoint(config = {}) {
  return {
    "config.json": json({
      ...{ model_type: "smollm3", hidden_act: "silu", no_rope_layer_interval: 4 },
      ...{ rope_theta: 1e4, rms_norm_eps: 1e-5 },
      ...{ hidden_size: 8, intermediate_size: 8, max_position_embeddings: 64, vocab_size: 4 },
      ...{ num_attention_heads: 2, num_key_value_heads: 2, num_hidden_layers: 1 },
      ...{ bos_token_id: 0, eos_token_id: 0, ...config },
    }),
    "tokenizer.json": json({
      normalizer: null,
      pre_tokenizer: {
        pretokenizers: [
          { type: "Split", pattern: { Regex: SPLIT } },
          { type: "ByteLevel", add_prefix_space: false },
        ],
      },
      added_tokens: [{ id: 0, content: "<|end|>", special: true }],
      model: { type: "BPE", vocab: { a: 1, é: 2 }, merges: [["a", "é"]] },
    }),
    "chat_template.jinja": Buffer.from("template"),
    [SECOND]: shard({ "model.layers.0.self_attn.v_proj.weight": [8, 32] }),
    [FIRST]: shard({ "model.norm.weight": [3], "model.layers.0.self_attn.q_proj.weight": [8, 32] }),
  };
}

/** Reads metadata, and the first weight of each row. */
function parseGguf(file) {
  let at = 8;
  const take = (bytes) => {
    at += bytes;
    return file.subarray(at - bytes, at);
  };
  const u32 = () => take(4).readUInt32LE();
  const u64 = () => Number(take(8).readBigUInt64LE());
  const text = () => take(u64()).toString();
  const times = (length, read) => Array.from({ length }, read);
  const readers = {
    4: u32,
    5: u32,
    6: () => take(4).readFloatLE(),
    7: () => !!take(1)[0],
    8: text,
  };
  readers[9] = () => {
    const read = readers[u32()];
    return times(u64(), read);
  };
  const [tensorCount, keyCount] = [u64(), u64()];
  const metadata = Object.fromEntries(times(keyCount, () => [text(), readers[u32()]()]));
  const infos = times(tensorCount, () => [text(), times(u32(), u64), u32(), u64()]);
  const data = Math.ceil(at / 32) * 32;
  const half = (bits) => 2 ** (((bits >> 10) & 31) - 15) * (1 + (bits & 1023) / 1024);
  const tensors = infos.map(([name, shape, type, offset]) => {
    at = data + offset;
    if (type === 0) return [name, times(shape[0], readers[6])];
    const row = () => half(take(2).readUInt16LE()) * take(32).readInt8();
    return [name, times(shape[1], row).map((weight) => Number(weight.toFixed(2)))];
  });
  return { metadata, tensors: Object.fromEntries(tensors) };
}

describe("a checkpoint", () => {
  test("is converted as it downloads, with each head's query rows interleaved", async () => {
    await serveHub(tinyCheckpoint());
    const { metadata, tensors } = parseGguf(await readFile(await getModelFile("a/tiny", signal)));
    expect(tensors).toEqual({
      "output_norm.weight": [1, 2, 3],
      "blk.0.attn_q.weight": [1, 3, 2, 4, 5, 7, 6, 8],
      "blk.0.attn_v.weight": [1, 2, 3, 4, 5, 6, 7, 8],
    });
    expect(metadata).toMatchObject({
      "smollm3.rope.dimension_count": 4,
      "smollm3.rope.freq_base": 1e4,
      "tokenizer.ggml.pre": "llama-bpe",
      "tokenizer.chat_template": "template",
      "tokenizer.ggml.tokens": ["<|end|>", "a", "é", "[PAD3]"],
      "tokenizer.ggml.token_type": [3, 1, 1, 5],
      "tokenizer.ggml.merges": ["a é"],
    });
    expect(await cached()).toHaveLength(1);
  });

  test("in a folder converts to the same bytes, and is refused once it is cut short", async () => {
    const files = tinyCheckpoint();
    await serveHub(files);
    for (const [name, body] of Object.entries(files)) await writeFile(join(folder, name), body);
    expect(await readFile(await getModelFile(folder, signal))).toEqual(
      await readFile(await getModelFile("a/tiny", signal)),
    );
    await writeFile(join(folder, FIRST), files[FIRST].subarray(0, -9));
    await expect(getModelFile(folder, signal)).rejects.toThrow("damaged or cut short");
  });

  test("that lacks a shard is refused, and the error names the file", async () => {
    const { [FIRST]: _, ...files } = tinyCheckpoint();
    await serveHub(files);
    await expect(getModelFile("a/tiny", signal)).rejects.toThrow(FIRST);
  });

  test("of another architecture is refused before its weights are fetched", async () => {
    const hub = await serveHub(tinyCheckpoint({ model_type: "qwen3" }));
    await expect(getModelFile("a/tiny", signal)).rejects.toThrow(/model_type.*GGUF build/);
    expect(hub.requests.join()).not.toContain("safetensors");
  });
});

describe("a download", () => {
  test.each([
    ["a/b", "m-Q4_K_M.gguf"],
    ["a/b:q8_0", "m-Q8_0.gguf"],
    ["a/b/more/m-f16.gguf", "more/m-f16.gguf"],
  ])("of %s fetches %s", async (source, file) => {
    const names = ["mmproj-Q8_0.gguf", "m-Q8_0.gguf", "m-Q4_K_M.gguf", "more/m-f16.gguf"];
    await serveHub(Object.fromEntries(names.map((name) => [name, Buffer.from(`GGUF ${name}`)])));
    expect(await readFile(await getModelFile(source, signal), "utf8")).toBe(`GGUF ${file}`);
  });

  test("happens once, for two that start together and for one that starts later", async () => {
    const hub = await serveHub({ "m.gguf": GGUF });
    const get = async () => readFile(await getModelFile("a/b", signal));
    expect([...(await Promise.all([get(), get()])), await get()]).toEqual([GGUF, GGUF, GGUF]);
    expect(hub.requests).toHaveLength(2);
    expect(stderr).toContain("100%");
  });

  test("takes over from a process that died, and clears what it left", async () => {
    await serveHub({ "m.gguf": GGUF });
    const path = await getModelFile("a/b", signal);
    await rm(path);
    await mkdir(`${path}.partial/draft-1`, { recursive: true });
    await utimes(`${path}.partial`, 0, 0);
    expect(await readFile(await getModelFile("a/b", signal))).toEqual(GGUF);
    expect(await cached()).toHaveLength(1);
  });

  test("resumes where its connection was cut", async () => {
    const hub = await serveHub({ "m.gguf": GGUF });
    hub.send = (response, body) =>
      body.length > 2000
        ? response.write(body.subarray(0, 2000), () => response.socket.end())
        : response.end(body);
    expect(await readFile(await getModelFile("a/b", signal))).toEqual(GGUF);
    expect(hub.requests.length).toBeGreaterThan(4);
  });

  test.each([
    ["GGUF file", { "m.gguf": GGUF }],
    ["checkpoint", tinyCheckpoint()],
  ])("of a corrupted %s leaves nothing behind", async (_, files) => {
    const hub = await serveHub(files);
    hub.send = (response, body) =>
      response.end(
        /gguf$|safetensors$/.test(response.req.url)
          ? Buffer.from(body).fill(1, body.length - 1)
          : body,
      );
    await expect(getModelFile("a/b", signal)).rejects.toThrow("checksum");
    expect(await cached()).toEqual([]);
  });
});

describe("the local model", () => {
  const request = (options) => ({
    ...{ system: "", messages: [], tools: [], maxOutputTokens: 9, signal },
    ...{ onText() {}, onActivity() {}, ...options },
  });

  test("says how to set a model when the hub refuses, and asks again next time", async () => {
    const hub = await serveHub({});
    hub.status = 403;
    const model = createLocalModel(undefined);
    const refusal = { code: "not_configured", message: expect.stringMatching(/403.*--model/) };
    await expect(model.prepare()).rejects.toMatchObject(refusal);
    await expect(model.generate(request())).rejects.toMatchObject(refusal);
    expect(hub.requests).toHaveLength(2);
  });

  test.each([
    ["missing.gguf", "not an existing file"],
    ["notes.txt", "not a GGUF file"],
    ["", "no single-file GGUF build"],
  ])("explains what is wrong with the path %j without showing it", async (name, reason) => {
    await writeFile(join(folder, "notes.txt"), "hello");
    const error = await createLocalModel(join(folder, name))
      .prepare()
      .catch((error) => error);
    expect(error).toMatchObject({
      code: "not_configured",
      message: expect.stringContaining(reason),
    });
    expect(error.message).not.toContain(folder);
  });

  test("reports activity during a download, stops when asked, and cleans up on closing", async () => {
    const hub = await serveHub({ "m.gguf": GGUF });
    hub.send = (response) => response.write("GGUF");
    const model = createLocalModel("a/b");
    const stop = new AbortController();
    const reply = model.generate(
      request({ signal: stop.signal, onActivity: () => stop.abort("stop") }),
    );
    await expect(reply).rejects.toBe("stop");
    await model.close();
    expect(await cached()).toEqual([]);
  });
});
