// Connects the context stage to the store and the model.

import { AgentError } from "../../protocol/errors.js";
import { sha256 } from "../base/hash.js";
import { buildContext, type Context, type ContextEffects } from "../context/build-context.js";
import { countTokens } from "../context/history.js";
import { historyBudget } from "../context/plan-window.js";
import { instructions } from "../context/prompt.js";
import type { Toolset } from "../context/toolset.js";
import type { ModelError, ModelMessage } from "../models/model.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { isRegenerating } from "../turn/regeneration.js";
import { narrowWindow } from "../turn/transitions.js";
import type { Spending } from "../turn/usage.js";
import { agentRun } from "./agent-run.js";
import { askModel, forUsers, turnFailure } from "./ask-model.js";
import type { LoopDependencies } from "./dependencies.js";
import { type OneModelDependencies, withFallbacks } from "./fall-back.js";
import type { LeasedTurn } from "./leased-turn.js";
import { contextWindowOf } from "./model-room.js";
import { askWithoutFiles, loadFiles } from "./show-files.js";
import type { Answer } from "./try-model.js";

const MOST_OVERFLOWS = 6;

/** How the model's window is shared between its answer and the messages. */
export function roomFor(
  toolset: Toolset,
  dependencies: LoopDependencies,
): { outputTokens: number; messageTokens: number } {
  const window = contextWindowOf(dependencies);
  const outputTokens = Math.min(dependencies.limits.outputTokens, Math.ceil(window / 4));
  const messageTokens = Math.max(window - outputTokens - toolset.tokens, window / 8);
  return { outputTokens, messageTokens };
}

/** Asks for the turn's next step. `unstored` are messages that follow the history in this request alone. */
export async function askWithHistory(
  leased: LeasedTurn,
  toolset: Toolset,
  joined: JoinedCatalog,
  dependencies: LoopDependencies,
  unstored: ModelMessage[] = [],
): Promise<Answer & { prefix: string }> {
  const effects = (outputTokens: number): ContextEffects =>
    contextEffects(leased, outputTokens, dependencies);
  const answer = await withFallbacks(leased, dependencies, (own) =>
    askOneModel({ toolset, joined, unstored, effects }, leased, own),
  );
  if (answer.reply.finish === "filtered")
    throw turnFailure("model_filtered", "The model's provider withheld the answer.");
  return answer;
}

interface StepRequest {
  toolset: Toolset;
  joined: JoinedCatalog;
  unstored: ModelMessage[];
  /** Any of the models may write a summary, whichever takes the step. */
  effects(outputTokens: number): ContextEffects;
}

/** Fits the history to one model, and asks again with less if the model finds it too long. */
async function askOneModel(
  { toolset, joined, unstored, effects }: StepRequest,
  leased: LeasedTurn,
  dependencies: OneModelDependencies,
): Promise<Answer & { prefix: string }> {
  const { model, place } = dependencies;
  const { system, tools } = toolset;
  const { functions, groups } = joined.catalog;
  const app = { instructions: instructions(joined.catalog, dependencies), functions, groups };
  // A fallback may be the same model under another account, which can't read the first one's reasoning.
  const signer = place === 0 ? model.id : `${model.id} #${place}`;
  const prefixOf = (epoch: number): string =>
    sha256(`${signer} ${toolset.hash} ${epoch}`).slice(0, 16);

  /** The last request, if the model found it too long. The next must be shorter. */
  let refused: { error: ModelError; tokens: number; prefix: string } | undefined;
  for (let overflows = 0; ; overflows++) {
    const { outputTokens, messageTokens } = roomFor(toolset, dependencies);
    const most = refused ? Math.min(messageTokens, refused.tokens * 0.75) : messageTokens;
    const budget = historyBudget(most, dependencies.limits.historyTokens);
    const context = await buildContext(
      leased.turn,
      budget,
      model.sight,
      prefixOf,
      effects(outputTokens),
    );
    const { tokens, prefix } = context;

    const ask = async (shown: Context): ReturnType<typeof askModel> => {
      const history = await loadFiles(shown.messages, leased.turn.owner, dependencies.files);
      const messages = [...history, ...unstored];
      // While an answer is written again, every call is refused unseen, and no agent may act.
      const mayCall = !isRegenerating(leased.turn);
      const request = {
        system,
        tools,
        app,
        messages,
        maxOutputTokens: outputTokens,
        wantsReasoning: dependencies.showReasoning,
        run: mayCall ? agentRun(leased, prefix, dependencies.limits) : undefined,
      };
      const inputTokens = toolset.tokens + shown.tokens + countTokens(unstored);
      const direct = mayCall ? toolset.direct : undefined;
      return askModel({ request, inputTokens, isStreamed: true, direct }, leased, dependencies);
    };
    try {
      if (refused?.prefix === prefix && tokens >= refused.tokens) throw forUsers(refused.error);
      const answer = await ask(context);
      if (!("overflow" in answer)) return { ...answer, prefix };
      if (overflows >= MOST_OVERFLOWS) throw forUsers(answer.overflow);
      refused = { error: answer.overflow, tokens, prefix };
    } catch (failure) {
      // The next model may take the files as they are.
      if (dependencies.hasFallback) throw failure;
      return askWithoutFiles(failure, context, leased, ask);
    }
  }
}

function contextEffects(
  leased: LeasedTurn,
  maxOutputTokens: number,
  dependencies: LoopDependencies,
): ContextEffects {
  const usages: Spending[] = [];
  return {
    loadTurns: (from, to) => dependencies.store.listTurns(leased.turn.conversationId, from, to),

    async summarize(prompt, inputTokens) {
      const request = { ...prompt, maxOutputTokens, purpose: "summary" as const };
      try {
        const question = { request, inputTokens, isStreamed: false };
        const answer = await withFallbacks(leased, dependencies, (own) =>
          askModel(question, leased, own),
        );
        if ("overflow" in answer) return "too_long";
        usages.push(answer.usage);
        return answer.reply;
      } catch (error) {
        leased.signal.throwIfAborted();
        if (error instanceof AgentError && error.type === "model_error") return "failed";
        throw error;
      }
    },

    async saveWindow(window) {
      await leased.write((turn) => narrowWindow(turn, window, usages));
      const missing = window.first - (window.summary?.before ?? 0);
      if (missing > 0)
        dependencies.logger.warn({ turnId: leased.turn.id, missing }, "old turns have no summary");
    },
  };
}
