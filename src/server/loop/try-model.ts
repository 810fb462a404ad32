import { estimateTokens } from "../../base/estimate-tokens.js";
import { childController, unlessAborted } from "../../base/waiting.js";
import type { Toolset } from "../context/toolset.js";
import {
  ModelError,
  type ModelReply,
  type ModelRequest,
  type RawCallPart,
} from "../models/model.js";
import { traceModel } from "../turn/telemetry.js";
import type { Spending } from "../turn/usage.js";
import type { ModelDependencies } from "./dependencies.js";
import type { LeasedTurn } from "./leased-turn.js";
import { saneUsage } from "./sane-usage.js";

export interface Question {
  /** Its `maxOutputTokens` is for the answer. `askModel` adds room for reasoning. */
  request: Omit<ModelRequest, "signal" | "onText" | "onReasoning" | "onCall" | "onActivity">;
  /** An estimate, which is charged if the vendor reports no usage. */
  inputTokens: number;
  /** Whether the user sees the text as it is written. */
  isStreamed: boolean;
  /** Set if the user also sees the calls as they are written: the function behind each tool. */
  direct?: Toolset["direct"];
}

export interface Answer {
  reply: ModelReply;
  usage: Spending;
}

/** The model sent nothing at all, not even a keep-alive, for `limits.modelSilenceMs`. */
export class SilenceError extends ModelError {
  constructor(ms: number) {
    super("unavailable", `Nothing came for ${ms} ms (limits.modelSilenceMs).`);
  }
}

/** One request. Its tokens are charged even if it is cut short, or a stop would make them free. */
export async function tryModel(
  { request, inputTokens, isStreamed, direct }: Question,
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

  function onReasoning(delta: string): void {
    if (signal.aborted) return;
    onActivity();
    if (isStreamed) leased.appendReasoning(delta);
  }

  function onCall(index: number, { name, arguments: json }: Omit<RawCallPart, "type">): void {
    if (signal.aborted) return;
    onActivity();
    if (direct && name && index < limits.callsPerStep)
      leased.previewCall(index, { name, json, direct });
  }

  try {
    const reply = await traceModel(model.id, () =>
      unlessAborted(
        model.generate({ ...request, signal, onText, onReasoning, onCall, onActivity }),
        signal,
      ),
    );
    const usage = saneUsage(reply.usage, () => ({
      inputTokens,
      outputTokens: estimateTokens(JSON.stringify(reply.parts)),
    }));
    await quotas.charge(leased.turn, usage);
    return { reply, usage: { ...usage, model: model.id } };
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
