// The format is specified at https://github.com/ggml-org/ggml/blob/master/docs/gguf.md

export const GGUF_MAGIC = "GGUF";

export type GgufValue =
  string | boolean | string[] | { uint32: number } | { float32: number } | { int32s: number[] };

export interface GgufTensor {
  name: string;
  /** Outermost first, as in PyTorch. */
  shape: number[];
  type: "F32" | "Q8_0";
}

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const TENSOR_TYPES = { F32: 0, Q8_0: 8 };

/** Q8_0 stores each 32 weights as a half-precision scale and 32 signed bytes. */
export const Q8_WEIGHTS = 32;
const Q8_BYTES = 34;

/** All of a file that precedes its tensors' data, which follows in order, each with its `padding`. */
export function encodeHeader(metadata: Record<string, GgufValue>, tensors: GgufTensor[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from(GGUF_MAGIC), u32(VERSION), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), Buffer.concat(encodeValue(value)));
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape, type } = tensor;
    parts.push(text(name), u32(shape.length), ...shape.toReversed().map(u64));
    parts.push(u32(TENSOR_TYPES[type]), u64(offset));
    offset += aligned(byteLength(tensor));
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header], aligned(header.length));
}

export function encodeWeights(weights: Float32Array, type: GgufTensor["type"]): Uint8Array {
  if (type === "F32") return new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength);
  const blocks = new Uint8Array((weights.length / Q8_WEIGHTS) * Q8_BYTES);
  for (let from = 0, to = 0; from < weights.length; from += Q8_WEIGHTS, to += Q8_BYTES) {
    let largest = 0;
    for (let i = 0; i < Q8_WEIGHTS; i++) {
      const size = Math.abs(weights[from + i] as number);
      if (size > largest) largest = size;
    }
    if (largest === 0) continue;
    const scale = Math.fround(largest / 127);
    const half = toHalf(scale);
    blocks[to] = half;
    blocks[to + 1] = half >> 8;
    const inverse = Math.fround(1 / scale);
    for (let i = 0; i < Q8_WEIGHTS; i++) {
      const scaled = Math.fround((weights[from + i] as number) * inverse);
      // Rounds halves away from zero, as llama.cpp does, with no branch on the sign.
      blocks[to + 2 + i] = ((2 * scaled) | 0) - (scaled | 0);
    }
  }
  return blocks;
}

export function padding(tensor: GgufTensor): Uint8Array {
  return new Uint8Array(aligned(byteLength(tensor)) - byteLength(tensor));
}

/** The bits of the half-precision float nearest to a positive `value`, ties to even. */
function toHalf(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  const exact = (exponent + 14) * 1024 + (value / 2 ** exponent) * 1024;
  return exact % 2 === 0.5 ? Math.floor(exact) : Math.round(exact);
}

function byteLength({ shape, type }: GgufTensor): number {
  const weights = shape.reduce((product, size) => product * size, 1);
  return type === "F32" ? weights * 4 : (weights / Q8_WEIGHTS) * Q8_BYTES;
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

function encodeValue(value: GgufValue): Buffer[] {
  const { array, boolean, float32, int32, string, uint32 } = VALUE_TYPES;
  if (typeof value === "string") return [u32(string), text(value)];
  if (typeof value === "boolean") return [u32(boolean), Buffer.of(Number(value))];
  if (Array.isArray(value)) return [u32(array), u32(string), u64(value.length), ...value.map(text)];
  if ("uint32" in value) return [u32(uint32), u32(value.uint32)];
  if ("float32" in value) return [u32(float32), Buffer.from(Float32Array.of(value.float32).buffer)];
  const items = Buffer.from(Int32Array.from(value.int32s).buffer);
  return [u32(array), u32(int32), u64(value.int32s.length), items];
}

function text(value: string): Buffer {
  const bytes = Buffer.from(value);
  return Buffer.concat([u64(bytes.length), bytes]);
}

function u32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}

function u64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
}
