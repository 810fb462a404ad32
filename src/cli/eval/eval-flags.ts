import { InvalidArgumentError, Option } from "commander";
import { type AgentFlags, agentFlags } from "../agent-flags.js";

export interface EvalFlags extends AgentFlags {
  json?: boolean;
  /** From 0 to 1. */
  threshold?: number;
}

/** Takes `90%`, `90` and `0.9` alike. */
function share(text: string): number {
  const [, digits, percent] = /^(\d*\.?\d+)\s*(%)?$/.exec(text.trim()) ?? [];
  const value = percent || Number(digits) > 1 ? Number(digits) / 100 : Number(digits);
  if (!(value <= 1)) throw new InvalidArgumentError("It must be a share, such as 90% or 0.9.");
  return value;
}

export function evalFlags(): Option[] {
  return [
    ...agentFlags(),
    new Option("--json", "print the report as JSON"),
    new Option(
      "--threshold <share>",
      "exit with 1 if fewer cases than this are right, arguments included",
    ).argParser(share),
  ];
}
