import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Embedder } from "../embedder.js";
import { cacheFolder } from "./cache-folder.js";
import { EmbeddingThread } from "./embedding-thread.js";
import { download, listFiles } from "./hub.js";
import { installPackages } from "./install-packages.js";
import { makeOnce } from "./make-once.js";
import { announce } from "./progress.js";
import { SetupError } from "./setup-error.js";

/** 23 MB, and quick enough on one core. It knows only English. */
const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";
const FILES = ["tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];

/** WebAssembly and plain JavaScript, so the same on every platform. */
const RUNTIME = { "onnxruntime-web": "1.31.1", "@huggingface/tokenizers": "0.2.0" };

export function createLocalEmbedder(repository = DEFAULT_MODEL): Embedder {
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(repository))
    throw new TypeError(`Name a local embedding model as on its hub, like local:${DEFAULT_MODEL}.`);
  const closed = new AbortController();
  let starting: Promise<EmbeddingThread> | undefined;
  let thread: EmbeddingThread | undefined;

  /** After a start that failed or a thread that ended, the next use starts anew. */
  async function running(): Promise<EmbeddingThread> {
    closed.signal.throwIfAborted();
    if (thread?.hasEnded) {
      thread = undefined;
      starting = undefined;
    }
    starting ??= startThread(repository, closed.signal).catch((error) => {
      starting = undefined;
      throw error;
    });
    thread = await starting;
    return thread;
  }

  return {
    id: `local:${repository}`,
    batchSize: 16,
    async embed(texts) {
      const started = await running();
      const vectors: Float32Array[] = [];
      // One by one, so that a user's message never waits behind more than one document.
      for (const text of texts) vectors.push(await started.embed(text));
      return vectors;
    },
    async prepare() {
      await running();
    },
    async close() {
      closed.abort();
      await (await starting?.catch(() => undefined))?.close();
    },
  };
}

/** On the app's own runtime if it has one, or else on a copy installed in the cache folder. */
async function startThread(repository: string, signal: AbortSignal): Promise<EmbeddingThread> {
  const folder = await fetchModel(repository, signal);
  return EmbeddingThread.start(folder, import.meta.url).catch(async (error) => {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
    return EmbeddingThread.start(folder, join(await installRuntime(signal), "package.json"));
  });
}

async function fetchModel(repository: string, signal: AbortSignal): Promise<string> {
  const folder = join(cacheFolder(), "models", repository.replace("/", "--"));
  async function make(draft: string): Promise<void> {
    const listed = await listFiles(repository, signal);
    announce(`Downloading ${repository} to ${folder}. This happens once.`);
    await mkdir(draft);
    for (const path of FILES) {
      const file = listed.find((each) => each.path === path);
      if (!file) throw new SetupError(`The embedding model has no ${path}.`);
      const target = createWriteStream(join(draft, basename(path)));
      await pipeline(download(repository, file, signal), target);
    }
  }
  await makeOnce(folder, make, signal);
  return folder;
}

async function installRuntime(signal: AbortSignal): Promise<string> {
  const folder = join(cacheFolder(), `onnxruntime-web-${Object.values(RUNTIME).join("-")}`);
  function make(draft: string): Promise<void> {
    announce(
      `Installing onnxruntime-web, which runs the embeddings, in ${folder}. This happens once.`,
    );
    return installPackages(draft, RUNTIME, signal);
  }
  await makeOnce(folder, make, signal);
  return folder;
}
