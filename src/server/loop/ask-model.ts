import { estimateTokens } from "../../base/text.js";
import { childController, pause, unlessAborted } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";
import type { Services } from "../engine/services.js";
import {
  ModelError,
  type ModelErrorCode,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from "../models/model.js";
import { traceModel } from "../turn/telemetry.js";
import { retryStep } from "../turn/transitions.js";
import type { LeasedTurn } from "./leased-turn.js";

/** Nobody waits longer than this for a chat's answer. */
const LONGEST_RETRY_MS = 60_000;

/** All that a user learns of a failure. What the vendor said stays in the log. */
const FOR_USERS: Record<Exclude<ModelErrorCode, "not_configured">, string> = {
  rate_limited: "The model is too busy right now. Please try again in a moment.",
  unavailable: "The model can't be reached right now. Please try again in a moment.",
  context_overflow: "This is too long for the model. Try a shorter message.",
  unauthorized:
    "The model's provider refused this server's API key. The app's owner needs to check it.",
  rejected: "The model's provider refused the request. The server's log has its status and code.",
};

export function turnFailure(code: string, message: string): AgentError {
  return new AgentError({ type: "model_error", code, message });
}

export interface Question {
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

/**
 * Asks the model, and again after a failure that may pass. A request that is too long comes back as
 * `overflow`, since only the caller can shorten it. Any other failure throws an error fit for users.
 */
export async function askModel(
  question: Question,
  run: LeasedTurn,
  services: Services,
): Promise<Answer | { overflow: ModelError }> {
  const { model, limits, logger } = services;
  for (let retries = 0; ; retries++) {
    const { id: turnId, attempt } = run.turn;
    try {
      return await generate(question, run, services);
    } catch (thrown) {
      run.signal.throwIfAborted();
      if (!(thrown instanceof ModelError)) throw thrown;
      const { code, message, retryAfterMs } = thrown;
      logger.warn({ turnId, model: model.id, code, reason: message }, "model request failed");

      if (code === "context_overflow") {
        await run.write((latest) => retryStep(latest, attempt));
        return { overflow: thrown };
      }
      const waitMs = retryAfterMs ?? 500 * 2 ** retries * (0.75 + Math.random() / 2);
      const isTransient = code === "rate_limited" || code === "unavailable";
      if (!isTransient || retries >= limits.modelRetries || waitMs > LONGEST_RETRY_MS)
        throw forUsers(thrown);
      await pause(waitMs, run.signal);
      await run.write((latest) => retryStep(latest, attempt));
    }
  }
}

export function forUsers({ code, message }: ModelError): AgentError {
  const name = code === "context_overflow" ? code : `model_${code}`;
  return turnFailure(name, code === "not_configured" ? message : FOR_USERS[code]);
}

/** One request. Its tokens are charged even if it is cut short, or a stop would make them free. */
async function generate(
  { request, inputTokens, isStreamed }: Question,
  run: LeasedTurn,
  { model, limits, quotas }: Services,
): Promise<Answer> {
  const controller = childController(run.signal);
  const { signal } = controller;
  const silence = setTimeout(
    () =>
      controller.abort(
        new ModelError("unavailable", `Nothing came for ${limits.modelSilenceMs} ms.`),
      ),
    limits.modelSilenceMs,
  );
  const onActivity = (): void => void silence.refresh();
  const onText = (delta: string): void => {
    if (signal.aborted) return;
    onActivity();
    if (isStreamed) run.appendText(delta);
  };

  try {
    const reply = await traceModel(model.id, () =>
      unlessAborted(model.generate({ ...request, signal, onText, onActivity }), signal),
    );
    const usage = reply.usage ?? {
      inputTokens,
      outputTokens: estimateTokens(JSON.stringify(reply.parts)),
    };
    await quotas.charge(run.turn, usage);
    return { reply, usage };
  } catch (error) {
    if (signal.aborted || run.draft)
      await quotas.charge(run.turn, { inputTokens, outputTokens: estimateTokens(run.draft) });
    throw error;
  } finally {
    clearTimeout(silence);
    controller.release();
  }
}
