import { dirname } from "node:path";
import { pino } from "pino";
import { resolveModel } from "../../server/models/resolve-model.js";
import { checkOptions } from "../../server/options.js";
import { agentOptions } from "../agent-flags.js";
import { readCaseFile } from "./case-file.js";
import { checkCases } from "./check-cases.js";
import type { EvalFlags } from "./eval-flags.js";
import { loadFunctions } from "./load-functions.js";
import { describeCase, describeReport, summarize } from "./report.js";
import { type CaseResult, runCase } from "./run-case.js";

/** Progress goes to standard error, and the report to standard output. */
export async function evaluate(path: string, flags: EvalFlags): Promise<void> {
  const file = readCaseFile(path);
  const registry = await loadFunctions(file, dirname(path));
  checkCases(file.cases, registry.listFunctions());
  for (const name of Object.keys(file.results).filter((name) => !registry.find(name)))
    console.error(`Warning: results has "${name}", but there is no such function.`);

  const options = await agentOptions(flags);
  // A misspelt `model` would otherwise measure the default one.
  checkOptions({ ...options, console: undefined });
  // Only these: a config's tools, MCP servers and database must stay out of reach.
  const { model: option, instructions, contextWindow, ignorePersona } = options;
  // Of a list only the first, so that every case measures the same model.
  const model = resolveModel([option].flat()[0], { contextWindow });
  const agent = {
    model,
    instructions,
    contextWindow,
    ignorePersona,
    logger: pino({ level: "warn" }, process.stderr),
  };
  const results: CaseResult[] = [];
  try {
    await model.prepare?.();
    for (const testCase of file.cases) {
      const result = await runCase(testCase, registry, agent);
      results.push(result);
      console.error(describeCase(result, results.length, file.cases.length));
    }
  } finally {
    await model.close?.();
  }

  const report = summarize(model.id, results);
  console.log(flags.json ? JSON.stringify(report, null, 2) : `\n${describeReport(report)}`);
  if (report.failedTurns === report.total)
    throw new Error(`Every turn failed. ${results[0]?.error}`);
  const { share } = report.rightArguments;
  const { threshold = 0 } = flags;
  if (share < threshold) {
    const [got, wanted] = [share, threshold].map((part) => `${Number((part * 100).toFixed(1))}%`);
    throw new Error(`${got} of the cases are right, which is below the threshold of ${wanted}.`);
  }
}
