import type { JsonObject } from "../../base/json.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import type { HelpPages } from "../help/help-pages.js";
import { READ_DOCS, SEARCH_DOCS } from "../tools/built-in-tools.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { readDocs, searchDocs } from "../tools/look-up-docs.js";
import type { Call, Turn } from "../turn/turn.js";
import type { LoopDependencies } from "./dependencies.js";

/** Gives a step's calls of `search_docs` and `read_docs` their results, before the step is stored. */
export async function answerLookUps(
  calls: Call[],
  { turn, joined, help }: { turn: Turn; joined: JoinedCatalog; help: HelpPages | undefined },
  { meaning, throttle, limits }: LoopDependencies,
): Promise<Call[]> {
  const { account } = turn;
  const docs = { joined, help, meaning, account, meter: throttle.meter(account) };
  const answered: Call[] = [];
  for (const call of calls) {
    if (call.outcome || ![SEARCH_DOCS.name, READ_DOCS.name].includes(call.name)) {
      answered.push(call);
      continue;
    }
    const { query, path } = call.arguments as JsonObject;
    const outcome =
      call.name === SEARCH_DOCS.name
        ? await searchDocs(docs, query as string)
        : await readDocs(docs, path as string);
    answered.push({ ...call, state: "finished", outcome: fitOutcome(outcome, limits.resultBytes) });
  }
  return answered;
}
