import { z } from "zod";
import type { Json } from "../../../base/json.js";

/** It came out of `JSON.parse`, and its depth has been checked. */
const json = z.custom<Json>();
const id = z.string().regex(/^[\w-]{16,64}$/, "must be 16 to 64 letters, digits, _ or -");
const short = z.string().max(200);
const examples = z.record(z.string(), json).optional();
const status = z.enum(["success", "error", "cancelled", "unknown"]);

const catalog = z.object({
  apps: z
    .array(
      z.object({
        name: z.string().default(""),
        description: z.string().optional(),
        persona: z.string().optional(),
      }),
    )
    .max(100)
    .optional(),
  groups: z.array(z.object({ name: z.string(), description: z.string().default("") })).optional(),
  functions: z.array(
    z.object({
      name: z.string(),
      description: json.optional(),
      parameters: json.optional(),
      examples,
      returns: z
        .object({ description: z.string().optional(), schema: json.optional(), examples })
        .optional(),
      readOnly: z.boolean().optional(),
    }),
  ),
  scenarios: z
    .array(
      z.object({
        file: short,
        name: z.string().optional(),
        description: z.string().optional(),
        content: z.string(),
      }),
    )
    .optional(),
  scripts: z.boolean().optional(),
});

const outcome = z.object({
  status,
  result: json.optional(),
  code: short.optional(),
  error: z.string().optional(),
  note: z.string().max(500).optional(),
  script: z
    .object({
      logs: z.array(z.string()),
      calls: z.array(
        z.object({
          functionName: z.string(),
          arguments: json,
          status,
          error: z.string().optional(),
        }),
      ),
      omitted: z.record(z.string(), z.number()).optional(),
    })
    .optional(),
});

export const watchRequest = z.object({
  // Not checked here: one that can't exist gets the same 404 as one that doesn't.
  conversationId: z.string(),
  turnId: id,
  from: z.int().min(0).default(0),
});

export const turnRequest = watchRequest.extend({
  message: z.object({ text: z.string(), opens: z.boolean().optional() }).optional(),
  results: z.record(short, outcome).optional(),
  approved: z.array(short).max(1_000).optional(),
  page: z
    .object({
      journal: short,
      catalogKey: z.string().regex(/^[\w-]{1,64}$/),
      catalog: catalog.optional(),
      context: z
        .record(z.string(), z.object({ description: z.string().optional(), data: json.optional() }))
        .default({}),
      locale: z.object({ time: short, timeZone: short, language: short }).optional(),
      reviewsCalls: z.boolean().optional(),
    })
    .optional(),
});

const position = z.coerce.number().int().min(0).max(1e9).default(0);

export const listQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
  offset: position,
});

export const turnsQuery = z.object({ from: position });
