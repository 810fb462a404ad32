// Reads the query of each route. An empty value counts as none, as a form sends it.
import type { Context } from "hono";
import { z } from "zod";
import { shorten } from "../../base/text.js";
import {
  type ConversationFilter,
  GAP_KINDS,
  type Scope,
  type TurnFilter,
} from "../../protocol/console.js";
import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import { forbidden } from "../http/origins.js";
import { DAY_MS, dayName, dayOf } from "../store/ledger/periods.js";
import type { Guarded } from "./guard.js";

const DEFAULT_DAYS = 30;
const MOST_DAYS = 3_660;

const text = z
  .string()
  .max(1_000, "can have at most 1,000 characters")
  .refine((value) => !value.includes("\0"), "can't hold a NUL")
  .optional();

const day = z.iso
  .date("must be a day, such as 2027-03-04")
  .refine((value) => value >= "1970", "must be in 1970 or later")
  .optional();

const oneOf = <const Value extends string>(values: readonly Value[]) =>
  z.enum(values, `must be one of ${values.join(", ")}`).optional();

const pageSize = "must be a whole number from 1 to 200";

const SCOPE = { from: day, to: day, tenant: text };

const TURN_FILTER = {
  q: text,
  ending: oneOf(["DONE", "CANCELED", "ERROR"]),
  feedback: oneOf(["up", "down"]),
  function: text,
  failure: text,
  gapKind: oneOf(GAP_KINDS),
  gapKey: text,
};

const idList = "must be 1 to 50 ids with commas between them";

const MATCHES = {
  ...TURN_FILTER,
  conversations: z
    .string(idList)
    .regex(/^[\w-]{1,80}(,[\w-]{1,80}){0,49}$/, idList)
    .transform((ids) => [...new Set(ids.split(","))]),
};

const FILTER = {
  ...SCOPE,
  ...TURN_FILTER,
  user: text,
  cursor: text,
  limit: z.coerce.number(pageSize).int(pageSize).min(1, pageSize).max(200, pageSize).default(50),
};

export function today(): string {
  return dayName(dayOf(Date.now()));
}

export function readScope(c: Context<Guarded>): Scope {
  return toScope(c, readQuery(c, SCOPE));
}

export function readFilter(c: Context<Guarded>): ConversationFilter {
  const query = readQuery(c, FILTER);
  checkGap(query);
  return { ...query, ...toScope(c, query) };
}

export function readMatchQuery(c: Context): TurnFilter & { conversations: string[] } {
  const query = readQuery(c, MATCHES);
  checkGap(query);
  return query;
}

function checkGap({ gapKind, gapKey }: TurnFilter): void {
  if ((gapKind === undefined) !== (gapKey === undefined))
    throw badParameter("gapKind and gapKey must be given together.");
}

/** For the routes whose only parameters are these texts. `tenant` is held to what the reader may see. */
export function readTexts<Name extends string>(
  c: Context<Guarded>,
  ...names: Name[]
): Partial<Record<Name | "tenant", string>> {
  const shape = Object.fromEntries(names.map((name) => [name, text]));
  const query = readQuery(c, shape) as Partial<Record<Name | "tenant", string>>;
  return { ...query, tenant: allowedTenant(c, query.tenant) };
}

/** A misspelt filter is refused, since an answer without it would pass for the one that was wanted. */
function readQuery<Shape extends z.ZodRawShape>(
  c: Context,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  const query: Record<string, string> = {};
  for (const [name, value] of new URL(c.req.url).searchParams) {
    if (value === "") continue;
    if (!Object.hasOwn(shape, name)) {
      const known = Object.keys(shape).join(", ") || "none";
      throw badParameter(
        `There is no parameter "${shorten(name, 50)}". This route takes ${known}.`,
      );
    }
    if (name in query) throw badParameter(`${name} can be given only once.`);
    query[name] = value;
  }
  const result = z.object(shape).safeParse(query);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw badParameter(`${issue?.path.join(".")} ${issue?.message}.`);
}

function toScope(c: Context<Guarded>, query: Partial<Scope>): Scope {
  const to = query.to ?? today();
  const from = query.from ?? dayName(dayOf(Date.parse(to)) - (DEFAULT_DAYS - 1));
  if (from > to) throw badParameter(`from (${from}) can't be later than to (${to}).`);
  if (Date.parse(to) - Date.parse(from) >= MOST_DAYS * DAY_MS)
    throw badParameter(`A range can have at most ${MOST_DAYS} days.`);
  return { from, to, tenant: allowedTenant(c, query.tenant) };
}

function allowedTenant(c: Context<Guarded>, asked: string | undefined): string | undefined {
  const { tenant } = c.var.access;
  if (tenant !== undefined && asked !== undefined && asked !== tenant)
    throw forbidden("tenant_forbidden", "You may see only your own tenant.");
  return tenant ?? asked;
}

export function badParameter(message: string): AgentError {
  return invalidRequest("invalid_parameter", message);
}
