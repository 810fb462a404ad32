import { z } from "zod";
import { shorten } from "../../../base/text.js";
import { ERROR_TYPES } from "../../../protocol/errors.js";
import { FILES_PER_RESULT } from "../../../protocol/files.js";
import { editProblems } from "../../../schema/check-answer.js";
import { anyJson, anyResult, byEntry } from "../parse-body.js";

export const id = z.string().regex(/^[\w-]{16,64}$/, "must be 16 to 64 letters, digits, _ or -");
/** Any turn's id. Those that other protocols derive are longer than a page's own. */
const anyTurnId = z.string().regex(/^[\w-]{1,80}$/, "must be a turn's id");
const short = z.string().max(200);
const edit = anyJson.refine(
  (value) => editProblems(value).length === 0,
  "must be an object within the limit on edited arguments",
);
const examples = z.record(z.string(), anyJson).optional();
const status = z.enum(["success", "error", "cancelled", "unknown"]);

const catalogKey = z.string().regex(/^[\w-]{1,64}$/);

const declaration = z.object({
  name: z.string(),
  description: anyJson.optional(),
  parameters: anyJson.optional(),
  examples,
  returns: z
    .object({ description: z.string().optional(), schema: anyJson.optional(), examples })
    .optional(),
  readOnly: z.boolean().optional(),
  requiresApproval: z.boolean().optional(),
});

const group = z.object({ name: z.string(), description: z.string().default("") });

const scenario = z.object({
  file: short,
  name: z.string().optional(),
  description: z.string().optional(),
  content: z.string(),
});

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
  groups: byEntry(z.array(group)).optional(),
  functions: byEntry(z.array(declaration)),
  scenarios: byEntry(z.array(scenario)).optional(),
  scripts: z.boolean().optional(),
  askUser: z.boolean().optional(),
});

const range = z.tuple([z.int().min(0), z.int().min(0)]);

const catalogChange = catalog.extend({
  base: catalogKey,
  functions: byEntry(z.array(z.union([range, declaration]))),
  scenarios: byEntry(z.array(z.union([range, scenario]))).optional(),
});

const scriptReport = z.object({
  logs: z.array(z.string()),
  calls: z.array(
    z.object({
      // A script can make up a name of any length.
      functionName: z.string().transform((name) => shorten(name, 1_000)),
      arguments: anyJson,
      proposed: anyJson.optional(),
      status,
      code: short.optional(),
      error: z.string().optional(),
      started: z.boolean().optional(),
      readOnly: z.boolean().optional(),
    }),
  ),
  omitted: z.record(z.string(), z.number()).optional(),
  // Dropped if it is wrong: losing the undo is better than losing the result.
  undoable: z
    .record(short, z.int().min(1))
    .refine((counts) => Object.keys(counts).length <= 200)
    .optional()
    .catch(undefined),
});

/** Only the id counts. The rest is replaced by what is stored. */
const file = z
  .object({ id })
  .transform((given) => ({ type: "file" as const, ...given, name: "", mediaType: "", size: 0 }));

const outcome = z.object({
  status,
  arguments: edit.optional(),
  result: anyResult.optional(),
  modelOutput: anyResult.optional(),
  files: z
    .array(file)
    .transform((files) => files.slice(0, FILES_PER_RESULT))
    .optional(),
  unsavedFiles: z
    .array(z.object({ name: short, code: short, message: short }))
    .max(FILES_PER_RESULT)
    .optional(),
  code: short.optional(),
  error: z.string().optional(),
  started: z.boolean().optional(),
  // A handler may report anything, and that mustn't cost its call the result.
  progress: z.number().optional().catch(undefined),
  note: z.string().max(500).optional(),
  undoKey: short.optional(),
  script: scriptReport.optional(),
});

const callProgress = z.object({
  state: z.enum(["queued", "awaiting-approval", "running"]),
  arguments: edit.optional(),
  script: scriptReport.optional(),
});

const progress = z.object({
  sequence: z.int().min(0),
  calls: byEntry(z.record(short, callProgress)),
});

/** Mended, not refused: the turn must end whatever the page has to say. The code is logged. */
const failure = z.object({
  type: z.enum(ERROR_TYPES).catch("api_error"),
  code: z
    .string()
    .regex(/^\w{1,64}$/)
    .catch("page_failed"),
  message: z.string().transform((message) => shorten(message, 1_000)),
});

export const watchRequest = z.object({
  // Not checked here: one that can't exist gets the same 404 as one that doesn't.
  conversationId: z.string(),
  turnId: id,
  from: z.int().min(0).default(0),
  previews: z.boolean().default(false),
});

export const turnRequest = watchRequest.extend({
  message: z
    .object({
      text: z.string(),
      opens: z.boolean().optional(),
      replaces: anyTurnId.optional(),
      files: z.array(file).optional(),
    })
    .optional(),
  results: byEntry(z.record(short, outcome)).optional(),
  answers: z.record(short, z.object({ round: z.int().min(0), value: anyJson })).optional(),
  approved: z.array(short).max(1_000).optional(),
  retry: z.int().min(0).optional(),
  regenerate: z.int().min(0).optional(),
  progress: progress.optional(),
  failure: failure.optional(),
  sealed: z.object({ journal: short, started: z.array(short) }).optional(),
  page: z
    .object({
      journal: short,
      catalogKey,
      catalog: catalog.optional(),
      catalogChange: catalogChange.optional(),
      context: z
        .record(
          z.string(),
          z.object({ description: z.string().optional(), data: anyJson.optional() }),
        )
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

export const turnsQuery = z.object({ from: position, known: short.optional() });

export const feedbackRequest = z.object({
  feedback: z.object({ rating: z.enum(["up", "down"]), comment: z.string().optional() }).nullable(),
});

export const titleRequest = z.object({ title: z.string() });
