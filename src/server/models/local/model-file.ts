import { createReadStream, createWriteStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { sha256 } from "../../base/hash.js";
import { cacheFolder } from "./cache-folder.js";
import { SETTINGS_FILES } from "./checkpoint.js";
import { convertToGguf } from "./convert-to-gguf.js";
import { GGUF_MAGIC } from "./gguf.js";
import { download, listFiles } from "./hub.js";
import { makeOnce } from "./make-once.js";
import { announce, withProgress } from "./progress.js";
import { SetupError } from "./setup-error.js";

/** `owner/name`, then perhaps `:QUANTIZATION` or `/file.gguf`. */
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?<!\.gguf)(?::(\w+)|\/(.+\.gguf))?$/i;

const SHARD = /^model(-\d+-of-\d+)?\.safetensors$/;

/** The files of a folder or a hub repository. */
interface Collection {
  sizes: Map<string, number>;
  open(file: string): AsyncIterable<Uint8Array>;
}

/** The path of a GGUF file for `source`, which is downloaded or converted first if need be. */
export async function getModelFile(source: string, signal: AbortSignal): Promise<string> {
  const found = await stat(source).catch(() => undefined);
  if (found?.isDirectory()) return fromFolder(resolve(source), signal);
  if (found) return checkGguf(resolve(source));
  const [, repository, quantization, file] = HUB_NAME.exec(source) ?? [];
  if (!repository) {
    throw new SetupError(
      "The model named after local: is not an existing file or folder, nor a hub name such as owner/name.",
    );
  }

  const target = cachedPath(repository, source);
  const make = async (draft: string): Promise<void> => {
    const files = new Map((await listFiles(repository, signal)).map((one) => [one.path, one]));
    const collection: Collection = {
      sizes: new Map([...files].map(([path, { size }]) => [path, size])),
      open: (path) => download(repository, files.get(path) ?? missing(path), signal),
    };
    const gguf = file ?? chooseGguf([...files.keys()], quantization);
    announce(`Downloading ${source} to ${target}. This happens once.`);
    const bytes = gguf
      ? track("Downloading", collection, gguf)
      : convert("Downloading", collection);
    await pipeline(bytes, createWriteStream(draft));
    await checkGguf(draft);
  };
  await makeOnce(target, make, signal);
  return target;
}

async function fromFolder(folder: string, signal: AbortSignal): Promise<string> {
  const names = await readdir(folder);
  const gguf = chooseGguf(names, undefined);
  if (gguf) return checkGguf(join(folder, gguf));

  const sizes = new Map<string, number>();
  let version = folder;
  for (const name of names.filter((one) => SETTINGS_FILES.includes(one) || SHARD.test(one))) {
    const { size, mtimeMs } = await stat(join(folder, name));
    sizes.set(name, size);
    version += ` ${size} ${mtimeMs}`;
  }
  const bytes = convert("Converting", {
    sizes,
    open: (name) => createReadStream(join(folder, name)),
  });
  const target = cachedPath(folder, version);
  await makeOnce(target, (draft) => pipeline(bytes, createWriteStream(draft), { signal }), signal);
  return target;
}

/** Undefined when there is none, and a checkpoint has to be converted. */
function chooseGguf(paths: string[], quantization: string | undefined): string | undefined {
  const models = paths.filter((path) => /\.gguf$/i.test(path) && !/mmproj|-of-\d+\./.test(path));
  if (!quantization && models.length <= 1) return models[0];
  for (const wanted of quantization ? [quantization] : ["Q4_K_M", "Q8_0"]) {
    const match = models.find((path) => new RegExp(`[-._]${wanted}\\.gguf$`, "i").test(path));
    if (match) return match;
  }
  const choices = models.map((path) => basename(path)).join(", ") || "none";
  throw new SetupError(`Name one of the model's GGUF files. It has: ${choices}.`);
}

function convert(label: string, collection: Collection): AsyncIterable<Uint8Array> {
  const shards = [...collection.sizes.keys()].filter((file) => SHARD.test(file)).sort();
  const absent = [...SETTINGS_FILES, ...expectedShards(shards[0])].find(
    (file) => !collection.sizes.has(file),
  );
  if (absent) missing(`single-file GGUF build, and no ${absent} to convert`);
  return convertToGguf({
    shards,
    open: collection.open,
    track: (file) =>
      track(`${label} part ${shards.indexOf(file) + 1} of ${shards.length}`, collection, file),
  });
}

/** One shard's name tells how many there are. */
function expectedShards(shard = "model.safetensors"): string[] {
  const count = /-of-(\d+)/.exec(shard)?.[1];
  if (!count) return [shard];
  return Array.from({ length: Number(count) }, (_, index) => {
    const number = String(index + 1).padStart(count.length, "0");
    return `model-${number}-of-${count}.safetensors`;
  });
}

function track(label: string, collection: Collection, file: string): AsyncIterable<Uint8Array> {
  return withProgress(label, collection.sizes.get(file) ?? 0, collection.open(file));
}

async function checkGguf(path: string): Promise<string> {
  const start = await buffer(createReadStream(path, { end: GGUF_MAGIC.length - 1 }));
  if (start.toString() !== GGUF_MAGIC) throw new SetupError("The model's file is not a GGUF file.");
  return path;
}

function cachedPath(name: string, identity: string): string {
  const hash = sha256(identity).slice(0, 12);
  return join(cacheFolder(), "models", `${basename(name)}-${hash}.gguf`);
}

function missing(what: string): never {
  throw new SetupError(`The model has no ${what}.`);
}
