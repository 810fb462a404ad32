import { estimateTokens } from "../../base/text.js";
import { childController, unlessAborted } from "../../base/waiting.js";
import { ModelError, type ModelReply, type ModelRequest, type Usage } from "../models/model.js";
import { traceModel } from "../turn/telemetry.js";
import type { ModelDependencies } from "./dependencies.js";
import type { LeasedTurn } from "./leased-turn.js";
import { saneUsage } from "./sane-usage.js";

export interface Question {
  /** Its `maxOutputTokens` is for the answer. `askModel` adds room for reasoning. */
  request: Omit<ModelRequest, "signal" | "onText" | "onActivity">;
  /** An estimate, which is charged if the vendor reports no usage. */
  inputTokens: number;
  /** Whether the user sees the text as it is written. */
  isStreamed: boolean;
}

export interface Answer {
  reply: ModelReply;
  usage: Usage;
}

/** The model sent nothing at all, not even a keep-alive, for `limits.modelSilenceMs`. */
export class SilenceError extends ModelError {
  constructor(ms: number) {
    super("unavailable", `Nothing came for ${ms} ms (limits.modelSilenceMs).`);
  }
}

/** One request. Its tokens are charged even if it is cut short, or a stop would make them free. */
export async function tryModel(
  { request, inputTokens, isStreamed }: Question,
  stop: AbortSignal,
  leased: LeasedTurn,
  { model, limits, quotas }: ModelDependencies,
): Promise<Answer> {
  const controller = childController(stop);
  const { signal } = controller;
  const silence = setTimeout(
    () => controller.abort(new SilenceError(limits.modelSilenceMs)),
    limits.modelSilenceMs,
  );
  let written = "";

  function onActivity(): void {
    silence.refresh();
  }

  function onText(delta: string): void {
    if (signal.aborted) return;
    onActivity();
    written += delta;
    if (isStreamed) leased.appendText(delta);
  }

  try {
    const reply = await traceModel(model.id, () =>
      unlessAborted(model.generate({ ...request, signal, onText, onActivity }), signal),
    );
    const estimate = { inputTokens, outputTokens: estimateTokens(JSON.stringify(reply.parts)) };
    const usage = saneUsage(reply.usage, estimate);
    await quotas.charge(leased.turn, usage);
    return { reply, usage };
  } catch (error) {
    if (signal.aborted || written) {
      await quotas.charge(leased.turn, { inputTokens, outputTokens: estimateTokens(written) });
    }
    throw error;
  } finally {
    clearTimeout(silence);
    controller.release();
  }
}
