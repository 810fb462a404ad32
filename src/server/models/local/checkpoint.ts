import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { z } from "zod";
import type { GgufValue } from "./gguf.js";
import { SetupError } from "./setup-error.js";

/** A model as Transformers saves it, in a folder or on the hub. Opens one of its files. */
export type Checkpoint = (file: string) => AsyncIterable<Uint8Array>;

export const WEIGHTS_FILE = "model.safetensors";
export const CHECKPOINT_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  WEIGHTS_FILE,
];

export interface CheckpointSettings {
  metadata: Record<string, GgufValue>;
  headSize: number;
}

// These admit only what converts exactly. Anything else would load, and then write nonsense.
const Config = z.object({
  model_type: z.literal("llama"),
  hidden_act: z.literal("silu"),
  rope_scaling: z.null().optional(),
  rope_theta: z.number(),
  rms_norm_eps: z.number(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  num_hidden_layers: z.int(),
  vocab_size: z.int(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});

const Tokenizer = z.object({
  normalizer: z.null(),
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }),
      z.object({ type: z.literal("ByteLevel"), add_prefix_space: z.literal(false) }),
    ]),
  }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.object({
    type: z.literal("BPE"),
    // Not a record: "__proto__" and "constructor" are tokens like any other.
    vocab: z.custom<Record<string, number>>((value) => typeof value === "object" && value !== null),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
  }),
});

const TokenizerConfig = z.object({ chat_template: z.string() });

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5 };
const MOSTLY_Q8_0 = 7;

/** Reads a checkpoint of the SmolLM2 family into what llama.cpp needs to know of it. */
export async function readSettings(open: Checkpoint): Promise<CheckpointSettings> {
  const config = await readJson(open, "config.json", Config);
  const tokenizer = await readJson(open, "tokenizer.json", Tokenizer);
  const { chat_template } = await readJson(open, "tokenizer_config.json", TokenizerConfig);

  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPES.unused);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = token;
    types[id] = TOKEN_TYPES.normal;
  }
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    types[id] = special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined;
  }

  const headSize = config.hidden_size / config.num_attention_heads;
  return {
    headSize,
    metadata: {
      "general.architecture": "llama",
      "general.file_type": { uint32: MOSTLY_Q8_0 },
      "general.quantization_version": { uint32: 2 },
      "llama.vocab_size": { uint32: config.vocab_size },
      "llama.block_count": { uint32: config.num_hidden_layers },
      "llama.context_length": { uint32: config.max_position_embeddings },
      "llama.embedding_length": { uint32: config.hidden_size },
      "llama.feed_forward_length": { uint32: config.intermediate_size },
      "llama.attention.head_count": { uint32: config.num_attention_heads },
      "llama.attention.head_count_kv": { uint32: config.num_key_value_heads },
      "llama.attention.layer_norm_rms_epsilon": { float32: config.rms_norm_eps },
      "llama.rope.freq_base": { float32: config.rope_theta },
      "llama.rope.dimension_count": { uint32: headSize },
      "tokenizer.ggml.model": "gpt2",
      "tokenizer.ggml.pre": "smollm",
      "tokenizer.ggml.tokens": tokens,
      "tokenizer.ggml.token_type": { int32s: types },
      "tokenizer.ggml.merges": tokenizer.model.merges,
      "tokenizer.ggml.bos_token_id": { uint32: config.bos_token_id },
      "tokenizer.ggml.eos_token_id": { uint32: config.eos_token_id },
      "tokenizer.ggml.add_bos_token": false,
      "tokenizer.ggml.add_space_prefix": false,
      "tokenizer.chat_template": chat_template,
    },
  };
}

async function readJson<T>(open: Checkpoint, file: string, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await json(Readable.from(open(file))));
  if (parsed.success) return parsed.data;
  const place = parsed.error.issues[0]?.path.join(".");
  throw new SetupError(
    `Only SmolLM2 models can be converted, and this one's ${file} differs at "${place}". Use a GGUF build of it.`,
  );
}
