import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type Deferred, defer } from "../../../base/waiting.js";

/** As text, since an app's bundler wouldn't take a worker's own file along. */
const SOURCE = `
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { parentPort, workerData } = require("node:worker_threads");

const MOST_TOKENS = 256;

const load = createRequire(workerData.packagesFrom);
const { env, InferenceSession, Tensor } = load("onnxruntime-web");
const { Tokenizer } = load("@huggingface/tokenizers");

const read = (name) => readFileSync(join(workerData.folder, name));
const tokenizer = new Tokenizer(
  JSON.parse(read("tokenizer.json")),
  JSON.parse(read("tokenizer_config.json")),
);

/** The sum of the tokens' vectors, which points the same way as their mean. */
async function embed(session, text) {
  const all = tokenizer.encode(text).ids;
  const ids = all.length > MOST_TOKENS ? [...all.slice(0, MOST_TOKENS - 1), all.at(-1)] : all;
  const inputs = {
    input_ids: ids,
    attention_mask: ids.map(() => 1),
    token_type_ids: ids.map(() => 0),
  };
  const toTensor = (values) => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
  const feeds = session.inputNames.map((name) => [name, toTensor(inputs[name])]);
  const { data, dims } = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
  const sum = new Float32Array(dims.at(-1));
  for (let index = 0; index < data.length; index++) sum[index % sum.length] += data[index];
  return sum;
}

// The other cores are left to the server.
env.wasm.numThreads = 1;
InferenceSession.create(read("model_quantized.onnx")).then((session) => {
  let last = Promise.resolve();
  parentPort.on("message", (text) => {
    last = last.then(async () => parentPort.postMessage(await embed(session, text)));
  });
  parentPort.postMessage("ready");
});
`;

/** Runs an ONNX sentence model in WebAssembly, off the event loop. It answers in the order that it is asked. */
export class EmbeddingThread {
  readonly #worker: Worker;
  readonly #waiting: Deferred<Float32Array>[] = [];
  #hasEnded = false;

  /** The runtime is looked for as a module at `packagesFrom` would. Without it, the rejection's code is `MODULE_NOT_FOUND`. */
  static async start(folder: string, packagesFrom: string): Promise<EmbeddingThread> {
    const workerData = { folder, packagesFrom };
    const worker = new Worker(SOURCE, { eval: true, execArgv: [], workerData });
    await once(worker, "message");
    return new EmbeddingThread(worker);
  }

  private constructor(worker: Worker) {
    this.#worker = worker;
    worker.on("message", (vector: Float32Array) => {
      this.#waiting.shift()?.resolve(vector);
      if (this.#waiting.length === 0) worker.unref();
    });
    worker.on("error", (error) => this.#end(error));
    worker.on("exit", () => this.#end(undefined));
    worker.unref();
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  async embed(text: string): Promise<Float32Array> {
    if (this.#hasEnded) throw new Error("Its thread has ended.");
    const answer = defer<Float32Array>();
    this.#waiting.push(answer);
    this.#worker.ref();
    this.#worker.postMessage(text);
    return answer.promise;
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #end(error: Error | undefined): void {
    this.#hasEnded = true;
    const failure = new Error(`Its thread has ended. ${error?.message ?? ""}`.trim());
    for (const answer of this.#waiting.splice(0)) answer.reject(failure);
  }
}
