// SmolLM2 turns a request into a list of calls well. Left to itself, it also invents ids and
// numbers, and follows every result with another call. These rules keep it to what was asked.

import type { ModelTool, RawCallPart } from "../../turn/model.js";
import { callGrammar } from "./call-grammar.js";
import { complete, type Job } from "./smollm-completion.js";
import { CALLS_START, type ChatMessage, callerPrompt, type Exchange } from "./smollm-prompts.js";

/** Below this, a call is usually a guess at what small talk might have meant. */
const MIN_CONFIDENCE = 0.85;
const MAX_PLANNED_CALLS = 4;
/** A request gets at most one planned call for each of its clauses. */
const CLAUSE_BREAK = /\b(?:and|then)\b|[,;.?!]\s/i;
const ID_ARGUMENT = /"(?:id|\w+(?:Id|ID|_id))": "([^"]+)(")?/g;
const NUMBER =
  /\d|\b(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|dozen|couple)\b/i;

/** A call as written. Its arguments are missing if it was dropped for using an unknown id. */
interface Draft {
  name: string;
  arguments?: string;
}

/**
 * The first step of a turn plans its calls, and each call carries the names of those still to come.
 * Their arguments are written later, when the earlier results are known. "stuck" means that the
 * request needs a call which can't be written.
 */
export async function nextCall(
  job: Job,
  exchanges: Exchange[],
): Promise<RawCallPart | "none" | "stuck"> {
  const current = exchanges.at(-1);
  // The built-in tools only mislead it: it searches the docs for headphones.
  const listed = job.request.shortlist?.() ?? job.request.tools;
  if (!current || listed.length === 0) return "none";

  const prompt = callerPrompt(listed, exchanges);
  const tools = NUMBER.test(current.text) ? listed : listed.map(withoutOptionalNumbers);
  const known = exchanges.map(sourcesOfIds).join("\n");
  const draft = (offered: readonly ModelTool[], most = 1): Promise<Draft[]> =>
    draftCalls(job, prompt, { tools: offered, known, most });

  const last = current.calls.at(-1);
  if (last) {
    const [next, ...rest] = (last.providerData?.smollm?.plan as string[] | undefined) ?? [];
    if (last.isError || next === undefined) return "none";
    const [call] = await draft(tools.filter(({ name }) => name === next));
    return toPart(call, rest);
  }

  if (!(await wantsToCall(job, prompt))) return "none";
  const clauses = current.text.split(CLAUSE_BREAK).filter((clause) => /\w/.test(clause));
  const drafts = await draft(tools, Math.min(clauses.length, MAX_PLANNED_CALLS));
  const plan = drafts.map(({ name }) => name);
  if (!drafts[0]) return "none";
  if (drafts[0].arguments) return toPart(drafts[0], plan.slice(1));
  const [search] = await draft(tools.filter(isSearch).map(withoutOptionalNumbers));
  return toPart(search, plan);
}

function toPart(draft: Draft | undefined, plan: string[]): RawCallPart | "stuck" {
  if (!draft?.arguments) return "stuck";
  const { name, arguments: args } = draft;
  return { type: "call", name, arguments: args, providerData: { smollm: { plan } } };
}

async function wantsToCall(job: Job, prompt: ChatMessage[]): Promise<boolean> {
  for await (const { token, confidence = 0 } of complete(job, job.caller, prompt, {})) {
    return job.weights.detokenize([token]) === "<" && confidence >= MIN_CONFIDENCE;
  }
  return false;
}

async function draftCalls(
  job: Job,
  prompt: ChatMessage[],
  { tools, known, most }: { tools: readonly ModelTool[]; known: string; most: number },
): Promise<Draft[]> {
  const drafts: Draft[] = [];
  if (tools.length === 0) return drafts;
  const grammar = callGrammar(tools);
  for (let start = CALLS_START; drafts.length < most && !start.endsWith("]"); ) {
    const tokens: number[] = [];
    let item = "";
    for await (const { token } of complete(job, job.caller, prompt, { start, grammar })) {
      tokens.push(token);
      item = job.weights.detokenize(tokens);
      if (inventsId(item, known)) {
        return [...drafts, { name: item.split('"')[3] as string }];
      }
    }
    if (job.cut || item === "]") break;
    const call = JSON.parse(item.slice(0, -1));
    const args = JSON.stringify(call.arguments);
    if (drafts.some((one) => one.name === call.name && one.arguments === args)) break;
    drafts.push({ name: call.name, arguments: args });
    start += item;
  }
  return drafts;
}

/** `item` may be unfinished. A finished id must be known whole: "p12" doesn't vouch for "p1". */
function inventsId(item: string, known: string): boolean {
  return [...item.matchAll(ID_ARGUMENT)].some(([, id = "", finished]) => {
    const pattern = `(?<![\\w-])${id.replace(/\W/g, "\\$&")}${finished ? "(?![\\w-])" : ""}`;
    return !new RegExp(pattern).test(known);
  });
}

/** Of the user's words, only those with a digit count: "the lamp" is not the id "lamp". */
function sourcesOfIds({ context, text, calls }: Exchange): string {
  const typed = text.split(/\s+/).filter((word) => /\d/.test(word));
  const results = calls.filter((call) => !call.isError).map((call) => call.result);
  return [context, ...typed, ...results].join("\n");
}

function isSearch({ name, parameters }: ModelTool): boolean {
  return (
    /(^|_)(search|find|lookup)/.test(name) && Object.keys(parameters.properties ?? {}).length > 0
  );
}

/** For a message with no number in it. The model would make up a price limit, for example. */
function withoutOptionalNumbers(tool: ModelTool): ModelTool {
  const { properties = {}, required = [] } = tool.parameters;
  const kept = Object.entries(properties).map(([name, schema]) => {
    const types = typeof schema === "object" ? [schema.type].flat() : [];
    const numeric = types.includes("number") || types.includes("integer");
    return [name, numeric && !required.includes(name) ? false : schema];
  });
  return { ...tool, parameters: { ...tool.parameters, properties: Object.fromEntries(kept) } };
}
