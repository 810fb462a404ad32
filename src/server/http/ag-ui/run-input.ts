import { z } from "zod";
import { countCharacters } from "../../../base/text.js";
import { invalidRequest } from "../../../protocol/errors.js";
import { DECLARATION_LIMITS } from "../../../protocol/limits.js";
import { checkName, type DeclarationDraft } from "../../../schema/check-declaration.js";
import { badDeclaration } from "../../../schema/check-schema.js";
import { simplifySchema } from "../../../schema/simplify-schema.js";
import type { PageInput } from "../../engine/accept-page.js";
import type { Meter } from "../../quotas/throttle.js";
import { byEntry } from "../parse-body.js";

/** Loose, since a snapshot must give the client its messages back as it sent them. */
const message = z.looseObject({
  id: z.string(),
  role: z.string(),
  content: z.unknown().optional(),
  toolCalls: z.array(z.looseObject({ id: z.string() })).nullish(),
  toolCallId: z.string().nullish(),
  error: z.string().nullish(),
});

const tool = z.object({
  name: z.string(),
  description: z.string().default(""),
  parameters: z.record(z.string(), z.unknown()).nullish(),
});

export const runInput = z.object({
  threadId: z.string().min(1).max(200),
  runId: z.string().max(200),
  /** Absent from clients older than AG-UI 1.0. */
  protocolVersion: z.string().nullish(),
  messages: byEntry(z.array(message)),
  tools: byEntry(z.array(tool)).default([]),
  context: z.array(z.object({ description: z.string(), value: z.string() })).default([]),
});

export type RunInput = z.infer<typeof runInput>;
export type Message = z.infer<typeof message>;

export async function toPage({ tools, context }: RunInput, meter: Meter): Promise<PageInput> {
  // Counted before any schema is rewritten, which is the costly part.
  const most = DECLARATION_LIMITS.flatFunctions;
  if (tools.length > most) {
    const message = `The run's tools are ${tools.length} functions, and the limit is ${most}. Send fewer.`;
    throw invalidRequest("too_many_functions", message);
  }
  for (const { name } of tools) checkName("function", name);
  const functions: DeclarationDraft[] = [];
  for (const each of tools) functions.push(await meter.run(() => toDeclaration(each)));
  return {
    reviews: "none",
    catalog: tools.length > 0 ? { functions } : undefined,
    context: await meter.run(() =>
      Object.fromEntries(
        context.map(({ description, value }, index) => [
          `context-${index + 1}`,
          { description, data: value },
        ]),
      ),
    ),
  };
}

function toDeclaration({ name, description, parameters }: z.infer<typeof tool>): DeclarationDraft {
  const size = countCharacters(JSON.stringify(parameters ?? {}));
  if (size > DECLARATION_LIMITS.schema)
    throw badDeclaration(name, `parameters has ${size} characters, and the limit is 50,000.`);
  try {
    const { schema } = simplifySchema(parameters ?? {});
    return { name, description, parameters: { type: "object", ...schema } };
  } catch {
    throw badDeclaration(name, "parameters isn't a valid JSON Schema.");
  }
}
