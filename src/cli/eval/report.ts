import { stripVTControlCharacters } from "node:util";
import type { MadeCall } from "./judge.js";
import type { CaseResult } from "./run-case.js";

export interface Share {
  right: number;
  /** From 0 to 1, as are the bounds. */
  share: number;
  /** Wilson's 95% interval. */
  interval: [low: number, high: number];
}

export interface Report {
  model: string;
  total: number;
  rightFunctions: Share;
  rightArguments: Share;
  failedTurns: number;
  /** The commonest first. Null is no call. */
  confusions: { expected: string | null; called: string | null; count: number }[];
  inputTokens: number;
  outputTokens: number;
  ms: number;
  cases: CaseResult[];
}

function shareOf(right: number, total: number): Share {
  const z = 1.96;
  const middle = (right + z ** 2 / 2) / (total + z ** 2);
  const spread = (z * Math.sqrt((right * (total - right)) / total + z ** 2 / 4)) / (total + z ** 2);
  return {
    right,
    share: right / total,
    interval: [Math.max(0, middle - spread), Math.min(1, middle + spread)],
  };
}

export function summarize(model: string, cases: CaseResult[]): Report {
  const sum = (pick: (result: CaseResult) => number | boolean): number =>
    cases.reduce((total, result) => total + Number(pick(result)), 0);
  const pairs = new Map<string, Report["confusions"][number]>();
  for (const { confusion } of cases) {
    if (!confusion) continue;
    const key = JSON.stringify(confusion);
    pairs.set(key, {
      expected: confusion[0],
      called: confusion[1],
      count: (pairs.get(key)?.count ?? 0) + 1,
    });
  }
  return {
    model,
    total: cases.length,
    rightFunctions: shareOf(
      sum((result) => result.rightFunctions),
      cases.length,
    ),
    rightArguments: shareOf(
      sum((result) => result.rightArguments),
      cases.length,
    ),
    failedTurns: sum((result) => result.error !== undefined),
    confusions: [...pairs.values()].sort((a, b) => b.count - a.count),
    inputTokens: sum((result) => result.inputTokens),
    outputTokens: sum((result) => result.outputTokens),
    ms: sum((result) => result.ms),
    cases,
  };
}

/** What a model wrote can't move the cursor or start a line of its own. */
function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\p{Cc}+/gu, " ")
    .slice(0, 300);
}

function describeCalls(calls: MadeCall[]): string {
  return (
    plain(
      calls.map(({ name, arguments: args }) => `${name}(${JSON.stringify(args)})`).join(", "),
    ) || "no call"
  );
}

export function describeCase(result: CaseResult, number: number, total: number): string {
  const head = `[${number}/${total}] ${result.rightArguments ? "right" : "WRONG"}  ${plain(result.request)}`;
  if (result.rightArguments) return head;
  return `${head}\n    expected  ${describeCalls(result.calls)}\n    got       ${result.error ?? describeCalls(result.made)}`;
}

function describeShare({ right, share, interval }: Share, total: number): string {
  const [value, low, high] = [share, ...interval].map((part) => `${Math.round(part * 100)}%`);
  return `${value} (${right} of ${total}; 95% interval ${low} to ${high})`;
}

export function describeReport(report: Report): string {
  const { total, confusions } = report;
  const lines = [
    `Model            ${report.model}`,
    `Right functions  ${describeShare(report.rightFunctions, total)}`,
    `Right arguments  ${describeShare(report.rightArguments, total)}`,
    report.failedTurns > 0 && `Failed turns     ${report.failedTurns}, counted as wrong`,
    `Tokens           ${report.inputTokens} in, ${report.outputTokens} out`,
    `Time             ${(report.ms / 1000).toFixed(1)} s, ${(report.ms / 1000 / total).toFixed(1)} s a case`,
    confusions.length > 0 && "\nMost confused (expected -> called)",
    ...confusions
      .slice(0, 10)
      .map(
        ({ expected, called, count }) =>
          `  ${count}  ${expected ?? "no call"} -> ${plain(called ?? "no call")}`,
      ),
  ];
  return lines.filter(Boolean).join("\n");
}
