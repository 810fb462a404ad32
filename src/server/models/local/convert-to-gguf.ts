import { type Checkpoint, readSettings } from "./checkpoint.js";
import { encodeHeader, encodeWeights, type GgufTensor, padding, Q8_WEIGHTS } from "./gguf.js";
import { SetupError } from "./setup-error.js";

interface SafetensorsEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** The safetensors format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

/** A model with tied embeddings has no `lm_head`, and llama.cpp then reuses `token_embd`. */
const TENSOR_NAMES = new Map([
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["lm_head", "output"],
  ["input_layernorm", "attn_norm"],
  ["post_attention_layernorm", "ffn_norm"],
  ["self_attn.q_proj", "attn_q"],
  ["self_attn.k_proj", "attn_k"],
  ["self_attn.v_proj", "attn_v"],
  ["self_attn.o_proj", "attn_output"],
  ["mlp.gate_proj", "ffn_gate"],
  ["mlp.up_proj", "ffn_up"],
  ["mlp.down_proj", "ffn_down"],
]);

/**
 * The bytes of a GGUF file with 8-bit weights. After a look at each shard's list of tensors, it
 * reads them in order, a few rows at a time, so that a download is converted as it arrives.
 */
export async function* convertToGguf(checkpoint: Checkpoint): AsyncGenerator<Uint8Array> {
  const { metadata, headSize } = await readSettings(checkpoint);
  const tensors: GgufTensor[] = [];
  for (const shard of checkpoint.shards) {
    const chunks = checkpoint.open(shard)[Symbol.asyncIterator]();
    tensors.push(...(await readTensorList(exactReader(chunks)).finally(() => chunks.return?.())));
  }
  yield encodeHeader(metadata, tensors);
  for (const shard of checkpoint.shards) yield* convertShard(checkpoint.track(shard), headSize);
}

async function* convertShard(
  shard: AsyncIterable<Uint8Array>,
  headSize: number,
): AsyncGenerator<Uint8Array> {
  const chunks = shard[Symbol.asyncIterator]();
  try {
    const read = exactReader(chunks);
    for (const tensor of await readTensorList(read)) {
      const width = tensor.shape.at(-1) ?? 1;
      const rotary = /attn_[qk]\./.test(tensor.name);
      let rows = tensor.shape.length === 2 ? (tensor.shape[0] as number) : 1;
      for (; rows > 0; rows -= headSize) {
        const weights = fromBfloat16(await read(Math.min(rows, headSize) * width * 2));
        yield encodeWeights(rotary ? interleaveHalves(weights, width) : weights, tensor.type);
      }
      yield padding(tensor);
    }
    // Reading to the end is also what lets a download verify its checksum.
    if (!(await chunks.next()).done) throw damaged();
  } finally {
    await chunks.return?.();
  }
}

type Read = (bytes: number) => Promise<ArrayBuffer>;

function exactReader(chunks: AsyncIterator<Uint8Array>): Read {
  let rest: Uint8Array = new Uint8Array();
  return async (bytes) => {
    const result = new Uint8Array(bytes);
    for (let filled = 0; filled < bytes; ) {
      if (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) throw damaged();
        rest = next.value;
      }
      const piece = rest.subarray(0, bytes - filled);
      result.set(piece, filled);
      filled += piece.length;
      rest = rest.subarray(piece.length);
    }
    return result.buffer;
  };
}

/** In the order of their data, which the format stores with no gaps. */
async function readTensorList(read: Read): Promise<GgufTensor[]> {
  const length = Number(new DataView(await read(8)).getBigUint64(0, true));
  if (length > MAX_HEADER_BYTES) throw damaged();
  const header: Record<string, SafetensorsEntry> = JSON.parse(
    new TextDecoder().decode(await read(length)),
  );
  return Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0])
    .map(([name, entry]) => describeTensor(name, entry));
}

function describeTensor(source: string, { dtype, shape }: SafetensorsEntry): GgufTensor {
  const [, layer, part = ""] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(source) ?? [];
  const name = TENSOR_NAMES.get(part);
  if (name === undefined || dtype !== "BF16") {
    throw new SetupError(
      `Only SmolLM3 models in BF16 can be converted, and this one has ${source} in ${dtype}. Use a GGUF build of it.`,
    );
  }
  return {
    name: layer === undefined ? `${name}.weight` : `blk.${layer}.${name}.weight`,
    shape,
    type: shape[1] !== undefined && shape[1] % Q8_WEIGHTS === 0 ? "Q8_0" : "F32",
  };
}

function fromBfloat16(bytes: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(bytes);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = (halves[i] as number) << 16;
  return new Float32Array(bits.buffer);
}

/** Within a head, Transformers rotates row i with row i + half, and llama.cpp rotates neighbours. */
function interleaveHalves(head: Float32Array, width: number): Float32Array {
  const half = head.length / width / 2;
  const result = new Float32Array(head.length);
  for (let row = 0; row < 2 * half; row++) {
    const target = row < half ? 2 * row : 2 * (row - half) + 1;
    result.set(head.subarray(row * width, (row + 1) * width), target * width);
  }
  return result;
}

function damaged(): SetupError {
  return new SetupError("The model's weights are damaged or cut short.");
}
