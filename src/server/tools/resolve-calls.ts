import { isObject, type Json, type JsonObject, nestsDeeperThan } from "../../base/json.js";
import { shorten } from "../../base/text.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { unknownFunction } from "../../functions/run-call.js";
import { toError } from "../../protocol/errors.js";
import { VALUE_LEVELS } from "../../protocol/limits.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import type { Limits } from "../base/limits.js";
import { legalName, type Toolset } from "../context/toolset.js";
import type { ModelReply } from "../models/model.js";
import { type Call, callId, type Step, type Turn } from "../turn/turn.js";
import {
  CALL_FUNCTION,
  READ_DOCS,
  readDocs,
  SCRIPT,
  SEARCH_DOCS,
  searchDocs,
} from "./built-in-tools.js";
import type { JoinedCatalog } from "./joined-catalog.js";
import { type ParseClock, prepareScript } from "./prepare-script.js";

export interface ResolveContext {
  turn: Turn;
  toolset: Toolset;
  offer: JoinedCatalog;
  limits: Limits;
}

type Target = Omit<Call, "id">;

/**
 * Turns a reply into a step that any vendor will take back: our ids, legal names, whole arguments.
 * A call that needs nobody to run it, such as a search or a mistake, already has its result.
 */
export function resolveCalls(
  reply: ModelReply,
  context: ResolveContext,
): Pick<Step, "parts" | "calls"> {
  const { turn, limits } = context;
  const earlier = turn.steps.reduce((count, step) => count + step.calls.length, 0);
  const calls: Call[] = [];
  const clock = { spentMs: 0 };
  const parts = reply.parts.map((part, index) => {
    if (part.type !== "call") return part;
    const number = earlier + calls.length;
    const mayBeCut = reply.finish !== "stop" && index === reply.parts.length - 1;
    const parsed = parseArguments(part.arguments, mayBeCut);
    const args = "args" in parsed ? parsed.args : {};
    const name = context.toolset.direct.get(part.name) ?? shorten(part.name, 120);

    let refusal = "error" in parsed ? failed("invalid_arguments", parsed.error) : undefined;
    if (calls.length >= limits.callsPerStep) {
      refusal = failed(
        "too_many_calls",
        `Not run: a step may make ${limits.callsPerStep} calls. Make the rest in the next.`,
      );
    }
    if (turn.steps.length + 1 >= limits.steps) {
      refusal = failed(
        "step_limit",
        `Not run: the turn reached its limit of ${limits.steps} steps.`,
      );
    }
    const target = refusal ? answered(name, args, refusal) : route(name, args, context, clock);
    if (target.outcome) target.outcome = fitOutcome(target.outcome, limits.resultBytes);
    calls.push({ id: callId(turn.id, number), ...target });
    return {
      ...part,
      id: modelCallId(turn.position, number),
      name: legalName(part.name),
      arguments: args,
    };
  });
  return { parts, calls };
}

/** Mistral insists on nine letters and digits, and the other vendors accept them. */
function modelCallId(position: number, number: number): string {
  return `c${position.toString(36).padStart(4, "0")}${number.toString(36).padStart(4, "0")}`;
}

function parseArguments(text: string, mayBeCut: boolean): { args: JsonObject } | { error: string } {
  const cutOff = {
    error: "Not run: the arguments were cut off at the output limit. Send shorter ones.",
  };
  // A call that was cut right after its name looks just like one without arguments.
  if (!text.trim()) return mayBeCut ? cutOff : { args: {} };
  let value: Json;
  try {
    value = JSON.parse(text) ?? {};
  } catch (error) {
    return mayBeCut
      ? cutOff
      : { error: `Not run: the arguments aren't valid JSON. ${toError(error).message}` };
  }
  if (!isObject(value)) return { error: "Not run: the arguments must be a JSON object." };
  if (nestsDeeperThan(value, VALUE_LEVELS))
    return { error: `Not run: the arguments nest over ${VALUE_LEVELS} levels deep.` };
  return { args: value as JsonObject };
}

function answered(name: string, args: Json, outcome: Outcome): Target {
  return { name, arguments: args, runsOn: "server", state: "finished", outcome };
}

function route(name: string, args: JsonObject, context: ResolveContext, clock: ParseClock): Target {
  const { offer, toolset } = context;
  const answer = (outcome: Outcome): Target => answered(name, args, outcome);
  const missing = (field: string): Target =>
    answer(failed("invalid_arguments", `${name} needs "${field}", a string.`));

  if (name === CALL_FUNCTION.name) {
    if (typeof args.name !== "string") return missing("name");
    const given = args.arguments ?? {};
    // Some models write the inner arguments as JSON text.
    const inner = parseArguments(typeof given === "string" ? given : JSON.stringify(given), false);
    const path = shorten(args.name.replace(/^rtcAgent\./, ""), 120);
    const exact = [args.name, path].find((candidate) => offer.functions.has(candidate));
    const target = exact ?? toolset.direct.get(path) ?? path;
    return "args" in inner
      ? route(target, inner.args, context, clock)
      : answered(target, given, failed("invalid_arguments", inner.error));
  }
  if (name === SEARCH_DOCS.name)
    return typeof args.query === "string"
      ? answer(searchDocs(offer, args.query))
      : missing("query");
  if (name === READ_DOCS.name)
    return typeof args.path === "string" ? answer(readDocs(offer, args.path)) : missing("path");
  if (name === SCRIPT.name && offer.catalog.scripts) {
    if (typeof args.code !== "string") return missing("code");
    const script = prepareScript(args.code, clock);
    if ("error" in script) return answer(failed("invalid_script", script.error));
    return { name, arguments: args, runsOn: "page", state: "pending", code: script.code };
  }

  const fn = offer.functions.get(name);
  if (!fn) return answer(unknownFunction(name, [...offer.functions.keys()]));
  return { name, arguments: args, runsOn: fn.server ? "server" : "page", state: "pending" };
}
