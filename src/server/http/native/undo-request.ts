import { z } from "zod";
import { MOST_UNDO_PROBLEMS, UNDO_DETAIL_CHARACTERS } from "../../../protocol/undo.js";

const count = z.int().min(0);
// A character may take two UTF-16 units, and a cut text ends in an ellipsis.
const detail = z.string().max(2 * UNDO_DETAIL_CHARACTERS + 1);
const namedCall = z.object({ functionName: z.string().max(200), arguments: detail });

const tally = z.object({
  total: count.min(1),
  undone: count,
  failed: count,
  unknown: count,
  missing: count,
  problems: z
    .array(namedCall.extend({ status: z.enum(["failed", "unknown"]), error: detail }))
    .max(MOST_UNDO_PROBLEMS),
  current: namedCall.optional(),
});

export const undoRequest = z.object({
  // Not checked here: one that can't exist gets the same 404 as one that doesn't.
  callId: z.string(),
  report: z
    .object({
      run: count,
      token: z.string().max(64),
      sequence: count,
      isRunning: z.boolean(),
      tally,
    })
    .optional(),
  runOnServer: z.boolean().optional(),
});
