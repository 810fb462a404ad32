import type { AgentError, Registry } from "../../index.js";
import type { AgentServerOptions, Model } from "../../server/index.js";
import { createTestAgent } from "../../testing/index.js";
import type { Case } from "./case-file.js";
import { judge, type MadeCall, type Verdict } from "./judge.js";
import { withHistory } from "./replay-history.js";

export interface CaseResult extends Case, Verdict {
  made: MadeCall[];
  /** Why the turn failed, if it did. The case then counts as wrong. */
  error?: string;
  inputTokens: number;
  outputTokens: number;
  ms: number;
}

export type EvalAgent = Pick<
  AgentServerOptions,
  "instructions" | "contextWindow" | "ignorePersona" | "logger"
> & {
  model: Model;
};

/** Enough for a search, a page of docs, a look-up and the call. */
const STEPS = 6;

/** With these, every other case would fail in the same way. */
const FATAL = ["model_unauthorized", "model_not_configured", "too_many_functions"];

/** Puts one request through the real client and server, in a conversation of its own. */
export async function runCase(
  testCase: Case,
  registry: Registry,
  agent: EvalAgent,
): Promise<CaseResult> {
  const made: MadeCall[] = [];
  const tokens = { inputTokens: 0, outputTokens: 0 };
  const verdict = (): ReturnType<typeof judge> =>
    judge(testCase.calls, made, (name) => registry.find(name)?.declaration.readOnly === true);

  const model: Model = {
    id: agent.model.id,
    contextWindow: agent.model.contextWindow,
    async generate(request) {
      // Ends the turn without paying for an answer that can no longer change the verdict.
      if (verdict().isSettled) return { parts: [{ type: "text", text: "Done." }], finish: "stop" };
      const reply = await agent.model.generate(withHistory(request, testCase));
      tokens.inputTokens += reply.usage?.inputTokens ?? 0;
      tokens.outputTokens += reply.usage?.outputTokens ?? 0;
      return reply;
    },
  };
  const limits = { steps: STEPS + testCase.calls.length };
  const { client, close } = createTestAgent({ ...agent, model, limits, client: { registry } });
  client.on("function:invoke", ({ functionName, arguments: args }) => {
    // Only the app's functions count: not the built-in tools, nor a name that the model made up.
    if (registry.find(functionName)) made.push({ name: functionName, arguments: args });
  });
  client.on("function:awaiting-approval", ({ invocationId }) =>
    client.approveFunction(invocationId),
  );
  client.on("warning", () => {});
  for (const [key, data] of Object.entries(testCase.context ?? {}))
    client.setContext(key, { data });

  const start = performance.now();
  const failure = await client.sendMessage(testCase.request).then(
    () => undefined,
    (error: AgentError) => error,
  );
  const ms = Math.round(performance.now() - start);
  await close();
  if (failure && FATAL.includes(failure.code)) throw failure;

  const { isSettled, ...result } = verdict();
  const measured = { ...testCase, made, ...tokens, ms };
  if (!failure || isSettled) return { ...measured, ...result };
  return { ...measured, rightFunctions: false, rightArguments: false, error: failure.message };
}
