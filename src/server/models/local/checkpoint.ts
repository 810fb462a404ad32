import { Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { z } from "zod";
import type { GgufValue } from "./gguf.js";
import { SetupError } from "./setup-error.js";

/** A model as Transformers saves it, in a folder or on the hub. */
export interface Checkpoint {
  /** The files that hold its weights. */
  shards: string[];
  open(file: string): AsyncIterable<Uint8Array>;
  /** Like `open`, and shows how far the reading has got. */
  track(file: string): AsyncIterable<Uint8Array>;
}

export const SETTINGS_FILES = ["config.json", "tokenizer.json", "chat_template.jinja"];

export interface CheckpointSettings {
  metadata: Record<string, GgufValue>;
  headSize: number;
}

/** How Llama 3 splits text before merging, which llama.cpp knows as "llama-bpe". */
const LLAMA_3_SPLIT = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

// These admit only what converts exactly. Anything else would load, and then write nonsense.
const Config = z.object({
  model_type: z.literal("smollm3"),
  no_rope_layer_interval: z.literal(4),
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
      z.object({ pattern: z.object({ Regex: z.literal(LLAMA_3_SPLIT) }) }),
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

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5 };
const MOSTLY_Q8_0 = 7;

/** Reads a checkpoint of the SmolLM3 family into what llama.cpp needs to know of it. */
export async function readSettings({ open }: Checkpoint): Promise<CheckpointSettings> {
  const config = await readJson(open, "config.json", Config);
  const tokenizer = await readJson(open, "tokenizer.json", Tokenizer);
  const template = await text(Readable.from(open("chat_template.jinja")));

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
      "general.architecture": "smollm3",
      "general.file_type": { uint32: MOSTLY_Q8_0 },
      "general.quantization_version": { uint32: 2 },
      "smollm3.vocab_size": { uint32: config.vocab_size },
      "smollm3.block_count": { uint32: config.num_hidden_layers },
      "smollm3.context_length": { uint32: config.max_position_embeddings },
      "smollm3.embedding_length": { uint32: config.hidden_size },
      "smollm3.feed_forward_length": { uint32: config.intermediate_size },
      "smollm3.attention.head_count": { uint32: config.num_attention_heads },
      "smollm3.attention.head_count_kv": { uint32: config.num_key_value_heads },
      "smollm3.attention.layer_norm_rms_epsilon": { float32: config.rms_norm_eps },
      "smollm3.rope.freq_base": { float32: config.rope_theta },
      "smollm3.rope.dimension_count": { uint32: headSize },
      "tokenizer.ggml.model": "gpt2",
      "tokenizer.ggml.pre": "llama-bpe",
      "tokenizer.ggml.tokens": tokens,
      "tokenizer.ggml.token_type": { int32s: types },
      "tokenizer.ggml.merges": tokenizer.model.merges,
      "tokenizer.ggml.bos_token_id": { uint32: config.bos_token_id },
      "tokenizer.ggml.eos_token_id": { uint32: config.eos_token_id },
      "tokenizer.ggml.add_bos_token": false,
      "tokenizer.ggml.add_space_prefix": false,
      "tokenizer.chat_template": template,
    },
  };
}

async function readJson<T>(
  open: Checkpoint["open"],
  file: string,
  schema: z.ZodType<T>,
): Promise<T> {
  const parsed = schema.safeParse(await json(Readable.from(open(file))));
  if (parsed.success) return parsed.data;
  const place = parsed.error.issues[0]?.path.join(".");
  throw new SetupError(
    `Only SmolLM3 models can be converted, and this one's ${file} differs at "${place}". Use a GGUF build of it.`,
  );
}
