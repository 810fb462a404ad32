import { estimateTokens } from "../../base/estimate-tokens.js";
import { wellFormed, wellFormedJson } from "../../base/text.js";
import { directFunctions } from "../../catalog/direct-functions.js";
import { withMarks } from "../../catalog/marks.js";
import { resultType } from "../../catalog/signature.js";
import { type FunctionDeclaration, groupOf } from "../../protocol/catalog.js";
import { sha256 } from "../base/hash.js";
import type { ModelTool } from "../models/model.js";
import { ASK_USER } from "../tools/ask-user.js";
import {
  BUILT_IN_NAMES,
  CALL_FUNCTION,
  READ_DOCS,
  SCRIPT,
  SEARCH_DOCS,
  SEARCH_DOCS_AND_HELP,
} from "../tools/built-in-tools.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { type PromptOptions, systemPrompt } from "./prompt.js";

const LEGAL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

/** The system prompt and the tools of a turn, which stay the same from its first step to its last. */
export interface Toolset {
  system: string;
  tools: ModelTool[];
  /** The functions that are tools themselves: the registered name of each, by its name on the wire. */
  direct: ReadonlyMap<string, string>;
  /** Whether there are functions beyond the tools, which the model has to look up. */
  isSearched: boolean;
  hash: string;
  tokens: number;
}

export function createToolset(joined: JoinedCatalog, options: PromptOptions): Toolset {
  const { functions, scripts } = joined.catalog;
  const direct = directFunctions(functions);
  const isSearched = direct.length < functions.length;
  const names = wireNames(direct);
  const offersQuestions = joined.catalog.askUser && ![...names.values()].includes(ASK_USER.name);
  const tools = [
    ...direct.map((fn) => ({
      name: names.get(fn.name) as string,
      description: wellFormed(describe(fn, scripts)),
      parameters: wellFormedJson(fn.parameters),
    })),
    CALL_FUNCTION,
    ...(scripts ? [SCRIPT] : []),
    ...(offersQuestions ? [ASK_USER] : []),
    options.hasHelp ? SEARCH_DOCS_AND_HELP : SEARCH_DOCS,
    READ_DOCS,
  ];
  const system = wellFormed(systemPrompt(joined.catalog, isSearched, options));
  const text = system + JSON.stringify(tools);
  return {
    system,
    tools,
    direct: new Map(Array.from(names, ([name, wire]) => [wire, name])),
    isSearched,
    hash: sha256(text),
    tokens: estimateTokens(text),
  };
}

/** The nearest name that every vendor accepts. */
export function legalName(name: string): string {
  return name
    .slice(0, 64)
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, 64);
}

/** Each function's name as a tool. A legal name is kept, and a changed one is numbered if taken. */
function wireNames(functions: FunctionDeclaration[]): Map<string, string> {
  const legal = functions.map(({ name }) => name).filter((name) => LEGAL_NAME.test(name));
  const names = new Map(legal.map((name) => [name, name]));
  const taken = new Set([...BUILT_IN_NAMES, ...legal]);
  for (const { name } of functions) {
    if (names.has(name)) continue;
    let wire = legalName(name);
    for (let count = 2; taken.has(wire); count++) wire = `${legalName(name).slice(0, 60)}_${count}`;
    taken.add(wire);
    names.set(name, wire);
  }
  return names;
}

function describe(fn: FunctionDeclaration, scripts: boolean): string {
  const { name, returns, server } = fn;
  const lines = [withMarks(fn.description, fn)];
  // Only a script has to know a result's shape before it sees one.
  const shape = scripts && !server && returns?.schema ? resultType(fn, returns.schema) : "";
  const result = `${returns?.description ?? ""} ${shape}`.trim();
  if (result) lines.push(`Returns: ${result}`);
  if (scripts && server) lines.push("Scripts can't call it.");
  else if (scripts && groupOf(name)) lines.push(`In scripts: ${name}`);
  return lines.join("\n");
}
