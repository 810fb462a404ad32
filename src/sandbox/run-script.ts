import type { Json } from "../protocol/json.js";
import { failed, type Outcome } from "../protocol/outcome.js";

export interface ScriptLimits {
  scriptMs: number;
  scriptMemoryBytes: number;
  scriptCalls: number;
}

export interface ScriptOptions {
  code: string;
  functions: readonly string[];
  call(name: string, args: Json): Promise<Outcome>;
  signal: AbortSignal;
  limits?: Partial<ScriptLimits>;
  workerUrl?: string;
}

export interface ScriptResult {
  outcome: Outcome;
  logs: string[];
}

export async function runScript(_options: ScriptOptions): Promise<ScriptResult> {
  return { outcome: failed("script_unavailable", "The sandbox isn't built yet."), logs: [] };
}
