import type { Json, JsonObject } from "../../base/json.js";
import { shorten, wellFormed } from "../../base/text.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { unknownFunction } from "../../functions/run-call.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import type { Limits } from "../base/limits.js";
import { legalName, type Toolset } from "../context/toolset.js";
import type { ModelReply } from "../models/model.js";
import type { Meter } from "../quotas/throttle.js";
import { ASK_USER, readQuestion } from "../tools/ask-user.js";
import { CALL_FUNCTION, READ_DOCS, SCRIPT, SEARCH_DOCS } from "../tools/built-in-tools.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { parseArguments } from "../tools/parse-arguments.js";
import { prepareInThread } from "../tools/prepare-in-thread.js";
import { type Call, callId, countCalls, type Step, stepsTaken, type Turn } from "../turn/turn.js";

export interface ResolveContext {
  turn: Turn;
  toolset: Toolset;
  joined: JoinedCatalog;
  limits: Limits;
}

/** Where a call goes and in what state: all of a `Call` but its id. */
type Target = Omit<Call, "id">;

/** A name that the model made up is cut to this, since it is stored and shown. */
export const NAME_CHARACTERS = 120;

/**
 * Turns a reply into a step that any vendor will take back: our ids, legal names, whole arguments.
 * A call that needs nobody to run it, such as a mistake, already has its result. A look-up in the
 * docs gets its own from `answerLookUps`.
 */
export async function resolveCalls(
  reply: ModelReply,
  context: ResolveContext,
  meter: Meter,
): Promise<Pick<Step, "parts" | "calls">> {
  const { parts, calls } = await meter.run(() => routeCalls(reply, context));
  return { parts, calls: await prepareScripts(calls, meter) };
}

/** Replaces each script's `code`, which is still as the model wrote it, with what a page can run. */
async function prepareScripts(calls: Call[], meter: Meter): Promise<Call[]> {
  const prepared: Call[] = [];
  let clock = { spentMs: 0 };
  for (const call of calls) {
    if (call.code === undefined) {
      prepared.push(call);
      continue;
    }
    const { script, clock: after } = await prepareInThread({ source: call.code, clock });
    meter.charge(after.spentMs - clock.spentMs);
    clock = after;
    if ("code" in script) {
      prepared.push({ ...call, code: script.code });
    } else {
      const refusal = failed("invalid_script", script.error);
      prepared.push({ id: call.id, ...answered(call.name, call.arguments, refusal) });
    }
  }
  return prepared;
}

function routeCalls(reply: ModelReply, context: ResolveContext): Pick<Step, "parts" | "calls"> {
  const { turn, limits } = context;
  const earlier = countCalls(turn);
  const calls: Call[] = [];
  const parts = reply.parts.map((part, index) => {
    if (part.type !== "call") return { ...part, text: wellFormed(part.text) };
    const number = earlier + calls.length;
    const mayBeCut = reply.finish !== "stop" && index === reply.parts.length - 1;
    const parsed = parseArguments(part.arguments, mayBeCut);
    const args = "args" in parsed ? parsed.args : {};
    const name = context.toolset.direct.get(part.name) ?? shorten(part.name, NAME_CHARACTERS);

    const refusal =
      overLimit(calls.length, context) ??
      ("error" in parsed ? failed("invalid_arguments", parsed.error) : undefined);
    const target = refusal ? answered(name, args, refusal) : route(name, args, context);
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

/** The same for a call that an AG-UI agent is running itself, with the text before it. */
export function resolveOwnCall(
  agentCallId: string,
  rawParts: ModelReply["parts"],
  turn: Turn,
): Pick<Step, "parts" | "calls"> {
  const number = countCalls(turn);
  const calls: Call[] = [];
  const parts = rawParts.map((part) => {
    if (part.type !== "call") return { ...part, text: wellFormed(part.text) };
    const parsed = parseArguments(part.arguments);
    // The agent runs it whether or not we can read its arguments, so its card then has them as text.
    const args = "args" in parsed ? parsed.args : { arguments: wellFormed(part.arguments) };
    calls.push({
      id: callId(turn.id, number),
      name: wellFormed(shorten(part.name, NAME_CHARACTERS)),
      arguments: args,
      runsOn: "server",
      isServerTool: true,
      state: "running",
      agentCallId,
    });
    const id = modelCallId(turn.position, number);
    return { ...part, id, name: legalName(part.name), arguments: args };
  });
  return { parts, calls };
}

/** Mistral insists on nine letters and digits, and the other vendors accept them. */
function modelCallId(position: number, number: number): string {
  return `c${position.toString(36).padStart(4, "0")}${number.toString(36).padStart(4, "0")}`;
}

/** The outcome of a call that the step or the turn has no room for. */
function overLimit(callsBefore: number, { turn, limits }: ResolveContext): Outcome | undefined {
  if (stepsTaken(turn) + 1 >= limits.steps) {
    return failed("step_limit", `Not run: the turn reached its limit of ${limits.steps} steps.`);
  }
  if (callsBefore >= limits.callsPerStep) {
    return failed(
      "too_many_calls",
      `Not run: a step may make ${limits.callsPerStep} calls. Make the rest in the next.`,
    );
  }
  return undefined;
}

function answered(name: string, args: Json, outcome: Outcome): Target {
  return { name, arguments: args, runsOn: "server", state: "finished", outcome };
}

/** Answers a built-in tool's call here, and sends any other to the page or to a server tool. */
function route(name: string, args: JsonObject, context: ResolveContext): Target {
  const { joined, toolset } = context;
  const answer = (outcome: Outcome): Target => answered(name, args, outcome);
  const missing = (field: string): Target =>
    answer(failed("invalid_arguments", `${name} needs "${field}", a string.`));

  if (name === CALL_FUNCTION.name) {
    if (typeof args.name !== "string") return missing("name");
    const given = args.arguments ?? {};
    // Some models write the inner arguments as JSON text.
    const inner = parseArguments(typeof given === "string" ? given : JSON.stringify(given));
    const path = shorten(args.name.replace(/^rtcAgent\./, ""), NAME_CHARACTERS);
    const exact = [args.name, path].find((candidate) => joined.functions.has(candidate));
    const target = exact ?? toolset.direct.get(path) ?? path;
    return "args" in inner
      ? route(target, inner.args, context)
      : answered(target, given, failed("invalid_arguments", inner.error));
  }
  if (name === SEARCH_DOCS.name || name === READ_DOCS.name) {
    const field = name === SEARCH_DOCS.name ? "query" : "path";
    if (typeof args[field] !== "string") return missing(field);
    return { name, arguments: args, runsOn: "server", state: "pending" };
  }
  if (name === SCRIPT.name && joined.catalog.scripts) {
    if (typeof args.code !== "string") return missing("code");
    return { name, arguments: args, runsOn: "page", state: "pending", code: args.code };
  }

  const fn = joined.functions.get(name);
  if (!fn && name === ASK_USER.name) return routeQuestion(args, context);
  if (!fn) return answer(unknownFunction(name, [...joined.functions.keys()]));
  if (!fn.server) return { name, arguments: args, runsOn: "page", state: "pending" };
  return { name, arguments: args, runsOn: "server", isServerTool: true, state: "pending" };
}

function routeQuestion(args: JsonObject, { joined }: ResolveContext): Target {
  const { name } = ASK_USER;
  if (!joined.catalog.askUser) {
    const error = `This page can't show ${name}. Ask the user in your reply.`;
    return answered(name, args, failed("unknown_function", error));
  }
  const body = readQuestion(args);
  if ("problems" in body) {
    const error = `Not asked. Invalid arguments for ${name}: ${body.problems.slice(0, 20).join("; ")}`;
    return answered(name, args, failed("invalid_arguments", error));
  }
  const ask = { kind: "question", body, round: 0 } as const;
  return { name, arguments: args, runsOn: "server", state: "waiting", ask };
}
