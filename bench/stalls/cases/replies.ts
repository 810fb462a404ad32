import { BACKTRACKING_SCRIPT, catalogOf, longScript, TOKENS, times, words } from "../inputs.js";
import { calling, fullStep, type Reply, reads } from "../mock-model.js";
import type { Case } from "./requests.js";

const streaming =
  (reply: Reply): Case =>
  (user) =>
    user.say({ replies: [reply] });

const callPiece = (text: string, name?: string): object => ({
  tool_calls: [{ index: 0, function: { name, arguments: text } }],
});

export const REPLIES: Record<string, Case> = {
  "Script of 100,000 characters": streaming(calling(["script", { code: longScript() }])),
  "Scripts that backtrack": streaming(fullStep("script", () => ({ code: BACKTRACKING_SCRIPT }))),
  "Answer of 32,000 deltas": streaming(times(TOKENS, () => ({ content: "word " }))),
  "Answer of 32,000 deltas from Anthropic": (user) =>
    user.withAnthropic().say({ replies: [times(TOKENS, () => ({ content: "word " }))] }),
  "Answer of 32,000 blanks": streaming(times(TOKENS, () => ({ content: "    " }))),
  "Call in 32,000 deltas": streaming([
    callPiece('{"a":[', "read"),
    ...times(TOKENS, () => callPiece("{},", "read")),
    callPiece("1]}"),
  ]),
  "Answer of 4,000 calls": streaming(reads(TOKENS / 8)),
  "Answer of 4,000 calls of unknown functions, among 2,000": (user) =>
    user.say({
      page: { catalog: catalogOf(() => ({})) },
      replies: [calling(...times(TOKENS / 8, (): [string, object] => [words(56), {}]))],
    }),
  "Server tool with 4,000 values to check": streaming(
    calling(["book", { items: times(4_000, (n) => (n % 2 ? "code3999" : 19.99)) }]),
  ),
};
