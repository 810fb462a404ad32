// How often a real model makes the right call, on a seeded sample of BFCL's live_multiple.
// Usage: npx tsx bench/model.ts <data folder> [--model local] [--cases 40] [--skip 0] [--mode own]
// `--skip` passes over the first cases of the same shuffle, which gives a fresh sample.
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import { isObject, type JsonObject } from "../src/base/json.js";
import type { Case } from "../src/cli/eval/case-file.js";
import { loadFunctions } from "../src/cli/eval/load-functions.js";
import { describeCase, describeReport, summarize } from "../src/cli/eval/report.js";
import { type CaseResult, runCase } from "../src/cli/eval/run-case.js";
import type { FunctionDeclaration, Json } from "../src/index.js";
import { resolveModel } from "../src/server/models/resolve-model.js";
import { type BfclCase, distinctFunctions, loadBfcl } from "./bfcl.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string", default: "local" },
    cases: { type: "string", default: "40" },
    skip: { type: "string", default: "0" },
    mode: { type: "string", multiple: true, default: ["own", "thirty", "searched"] },
  },
});
if (!positionals[0]) throw new Error("Usage: npx tsx bench/model.ts <data folder>");

const all = loadBfcl(positionals[0], "live_multiple");
const everyFunction = distinctFunctions(all);
const shuffled = <Item>(items: Item[], key: (item: Item) => string): Item[] =>
  items
    .map((item) => ({
      item,
      rank: createHash("sha256")
        .update(`1 ${key(item)}`)
        .digest("hex"),
    }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ item }) => item);
const sample = shuffled(all, ({ id }) => id)
  .slice(Number(values.skip))
  .slice(0, Number(values.cases));

const answersOf = ({ functions, answers }: BfclCase): FunctionDeclaration[] =>
  functions.filter(({ name }) => answers.some((answer) => answer.name === name));

function withOwn(own: FunctionDeclaration[], others: FunctionDeclaration[]): FunctionDeclaration[] {
  return [...own, ...others.filter(({ name }) => !own.some((fn) => fn.name === name))];
}

/** Cases share a list of 30, as the requests to one app do, which also lets a model reuse its prefix. */
function listsOfThirty(): [BfclCase, FunctionDeclaration[]][] {
  const batches: BfclCase[][] = [];
  for (const one of sample) {
    const fits = (batch: BfclCase[]): boolean => {
      const needed = [...batch, one].flatMap(answersOf);
      const names = new Set(needed.map(({ name }) => name));
      return (
        names.size <= 20 && new Set(needed.map((fn) => JSON.stringify(fn))).size === names.size
      );
    };
    (batches.find(fits) ?? (batches[batches.push([]) - 1] as BfclCase[])).push(one);
  }
  return batches.flatMap((batch) => {
    const needed = distinctFunctions(batch.map((one) => ({ ...one, functions: answersOf(one) })));
    const thirty = withOwn(withOwn(needed, distinctFunctions(batch)), everyFunction).slice(0, 30);
    const functions = shuffled(thirty, ({ name }) => name);
    return batch.map((one): [BfclCase, FunctionDeclaration[]] => [one, functions]);
  });
}

const MODES: Record<string, () => [BfclCase, FunctionDeclaration[]][]> = {
  own: () => sample.map((one) => [one, one.functions]),
  thirty: listsOfThirty,
  searched: () =>
    sample.map((one) => [
      one,
      everyFunction.map((fn) => one.functions.find(({ name }) => name === fn.name) ?? fn),
    ]),
};

/** BFCL lists each argument's accepted values, where `""` accepts leaving it out. */
function toMatcher(value: Json): Json {
  if (Array.isArray(value)) return value.map(toMatcher);
  if (!isObject(value)) return value;
  const accepted = (options: Json): Json[] =>
    [options]
      .flat()
      .flatMap((option) => (option === "" ? [option, { $absent: true }] : [toMatcher(option)]));
  return Object.fromEntries(
    Object.entries(value).map(([key, options]) => [key, { $oneOf: accepted(options as Json) }]),
  );
}

const model = resolveModel(values.model);
await model.prepare?.();
for (const mode of values.mode) {
  const results: CaseResult[] = [];
  for (const [{ message, system, answers }, functions] of MODES[mode]?.() ?? []) {
    const calls = answers.map(({ name, arguments: args }) => ({
      name,
      arguments: toMatcher(args) as JsonObject,
    }));
    const testCase: Case = {
      request: message,
      calls,
      context: system ? { note: system } : undefined,
    };
    const registry = await loadFunctions(
      { functions: functions as unknown as JsonObject[], results: {} },
      ".",
    );
    const result = await runCase(testCase, registry, { model });
    console.error(describeCase(result, results.push(result), sample.length));
  }
  console.log(`\n${mode}\n${describeReport(summarize(model.id, results))}\n`);
}
await model.close?.();
