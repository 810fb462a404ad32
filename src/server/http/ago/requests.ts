import { z } from "zod";
import { isObject, type Json } from "../../../base/json.js";
import { declined, failed, type Outcome } from "../../../protocol/outcome.js";
import { checkName } from "../../../schema/check-declaration.js";
import type { Limits } from "../../base/limits.js";
import type { RunPiece } from "../../base/pacer.js";
import type { PageInput } from "../../engine/accept-page.js";
import { withLineFeeds } from "../../files/decode-text.js";
import { checkShape } from "../check-shape.js";
import { anyJson, anyResult, parseBody } from "../parse-body.js";
import type { Form } from "../read-form.js";

const json = anyJson.optional();
const text = z.string().nullish();

export const continueRequest = z.object({
  client_functions: z
    .array(z.object({ name: z.string(), description: json, parameters: json }))
    .default([]),
  client_context: z
    .object({
      entries: z.record(z.string(), z.object({ name: text, description: text, data: json })),
    })
    .optional(),
});

export const messageRequest = continueRequest.extend({
  content: z.string(),
  conversation_id: text,
  client_functions_mode: z.literal("pause").optional(),
  hidden: z.boolean().default(false),
});

export type MessageRequest = z.infer<typeof messageRequest>;

/** A message with files has the same fields, each as text. */
export async function fromForm(
  { fields }: Form,
  limits: Limits,
  run: RunPiece,
): Promise<MessageRequest> {
  const request: Record<string, unknown> = Object.fromEntries(fields);
  const content = fields.get("content");
  // A form's encoding turns every line end into CRLF.
  if (content !== undefined) request.content = (await withLineFeeds(content, run)).text;
  for (const name of ["client_functions", "client_context", "hidden"]) {
    const value = fields.get(name);
    if (value !== undefined) request[name] = await parseBody(value, anyJson, limits, run);
  }
  return run(() => checkShape(request, messageRequest));
}

export const submitRequest = z.object({
  formData: z.object({
    _type: z.literal("client_function_result", "Forms aren't supported, only function results."),
    result: anyResult.optional(),
    error: z.string().optional(),
  }),
});

export const feedbackRequest = z.object({
  rating: z.enum(["positive", "negative"]),
  reasons: z
    .array(z.enum(["inaccurate", "incomplete", "information_not_found", "technical_issue"]))
    .max(4)
    .optional(),
  comment: z.string().optional(),
});

export const listQuery = z.object({
  page: z.coerce.number().int().min(1).max(1e6).default(1),
  page_size: z.coerce
    .number()
    .int()
    .min(1)
    .default(50)
    .transform((size) => Math.min(size, 100)),
});

export function toPage(request: z.infer<typeof continueRequest>): PageInput {
  const functions = request.client_functions;
  // The engine would take a dotted name for a group, to which the limits on flat functions don't apply.
  for (const { name } of functions) checkName("function", name);
  const entries = Object.entries(request.client_context?.entries ?? {});
  return {
    reviews: "none",
    catalog: functions.length > 0 ? { functions } : undefined,
    context: Object.fromEntries(
      entries.map(([key, { name, description, data = null }]) => [
        key,
        {
          description: [name, description].filter(Boolean).join(": "),
          data: key === "activity:recent" ? withoutArguments(data) : data,
        },
      ]),
    ),
  };
}

/**
 * The SDK's log of recent activity repeats the arguments of the last ten calls. The history has
 * them already, and long ones would push every later request past the limit on context.
 */
function withoutArguments(activity: Json): Json {
  if (!isObject(activity) || !Array.isArray(activity.events)) return activity;
  const events = activity.events.map((event) => {
    if (!isObject(event) || event.actor !== "agent") return event;
    const { data, ...rest } = event;
    return rest;
  });
  return { events };
}

export function toOutcome({ formData }: z.infer<typeof submitRequest>): Outcome {
  const { result, error } = formData;
  if (error !== undefined) return failed("handler_error", error);
  const rejected =
    isObject(result) && result.approved === false && result.reason === "user_rejected";
  return rejected ? declined() : { status: "success", result };
}
