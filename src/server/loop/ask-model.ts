import { childController, pause, unlessAborted } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";
import { ModelError, type ModelErrorCode, type ModelReply } from "../models/model.js";
import { retryStep } from "../turn/transitions.js";
import { runCutOff } from "./agent-run.js";
import type { ModelDependencies } from "./dependencies.js";
import type { LeasedTurn } from "./leased-turn.js";
import { OutputLimit, rememberReasoning } from "./model-room.js";
import { type Answer, type Question, SilenceError, tryModel } from "./try-model.js";

/** Nobody waits longer than this for a chat's answer. */
const LONGEST_RETRY_MS = 60_000;

const MAY_PASS: ModelErrorCode[] = ["rate_limited", "unavailable", "empty_answer"];

/** All that a user learns of a failure. What the vendor said stays in the log. */
const FOR_USERS: Record<Exclude<ModelErrorCode, "not_configured">, string> = {
  rate_limited: "The model is too busy right now. Please try again in a moment.",
  unavailable: "The model can't be reached right now. Please try again in a moment.",
  empty_answer: "The model gave no answer. Please try again.",
  timeout: "The model took too long to answer. Please try again.",
  context_overflow: "This is too long for the model. Try a shorter message.",
  output_limit:
    "The model's provider allows no room for an answer. The app's owner needs to check its plan and credit.",
  filtered: "The model's provider declined to answer this message.",
  unauthorized:
    "The model's provider refused this server's API key. The app's owner needs to check it.",
  rejected: "The model's provider refused the request. The server's log has its status and code.",
  would_act:
    "This agent can't write an answer again, since it might act again too. Send it a new message.",
};

/** The model used up its output limit before it wrote any of its answer. */
class OutOfTokensError extends ModelError {
  constructor(tokens: number) {
    super("empty_answer", `No answer came within ${tokens} tokens (limits.reasoningTokens).`);
  }
}

export function turnFailure(code: string, message: string): AgentError {
  return new AgentError({ type: "model_error", code, message });
}

export function forUsers({ code, message }: ModelError): AgentError {
  const name = code === "context_overflow" ? code : `model_${code}`;
  return turnFailure(name, code === "not_configured" ? message : FOR_USERS[code]);
}

/**
 * Asks the model, and again after a failure that may pass, until `limits.modelStepMs` is up. A
 * history that is too long comes back as `overflow`, since only the caller can shorten it. Any other
 * failure throws an error fit for users.
 */
export async function askModel(
  question: Question,
  leased: LeasedTurn,
  dependencies: ModelDependencies,
): Promise<Answer | { overflow: ModelError }> {
  const { model, limits } = dependencies;
  const deadline = childController(leased.signal);
  let timer: NodeJS.Timeout | undefined;
  try {
    // The clock starts after this, since a local model may still be downloading.
    if (model.prepare) await unlessAborted(model.prepare(), leased.signal);
    timer = setTimeout(() => {
      const message = `No whole answer came in ${limits.modelStepMs} ms (limits.modelStepMs).`;
      deadline.abort(new ModelError("timeout", message));
    }, limits.modelStepMs);
    return await askWithRetries(question, deadline.signal, leased, dependencies);
  } catch (thrown) {
    leased.signal.throwIfAborted();
    if (!(thrown instanceof ModelError)) throw thrown;
    logFailure(thrown, leased, dependencies);
    if (isInRun(question, leased)) throw runCutOff(whyRunEnded(thrown));
    if (thrown.code !== "context_overflow") throw forUsers(thrown);
    await discardDraft(leased);
    return { overflow: thrown };
  } finally {
    clearTimeout(timer);
    deadline.release();
  }
}

async function askWithRetries(
  question: Question,
  signal: AbortSignal,
  leased: LeasedTurn,
  dependencies: ModelDependencies,
): Promise<Answer> {
  const outputLimit = new OutputLimit(question, dependencies);
  const failures: ModelError[] = [];
  for (;;) {
    signal.throwIfAborted();
    const request = { ...question.request, maxOutputTokens: outputLimit.next() };
    try {
      const answer = await tryModel({ ...question, request }, signal, leased, dependencies);
      outputLimit.accept();
      // An agent may act and say nothing.
      if (!isInRun(question, leased))
        checkReply(answer.reply, request.maxOutputTokens, dependencies);
      return answer;
    } catch (thrown) {
      signal.throwIfAborted();
      if (!(thrown instanceof ModelError) || isInRun(question, leased)) throw thrown;
      const waitMs = outputLimit.lowerAfter(thrown)
        ? 0
        : waitBeforeRetry(thrown, failures, dependencies);
      if (waitMs === undefined) throw thrown;
      failures.push(thrown);
      logFailure(thrown, leased, dependencies);
      await pause(waitMs, signal);
      signal.throwIfAborted();
      await discardDraft(leased);
    }
  }
}

/** Whether the question has reached an agent that acts on its own, and so can't be asked again. */
function isInRun({ request }: Question, { turn }: LeasedTurn): boolean {
  return request.run !== undefined && turn.isRunOpen === true;
}

function whyRunEnded(error: ModelError): string {
  if (error instanceof SilenceError) return "The agent went silent in the middle of its run.";
  if (error.code === "timeout") return "The agent's run took too long.";
  if (error.code === "empty_answer") return "The agent's run ended without an answer.";
  return "The agent's run failed or broke off. The server's log says how.";
}

/** Throws for a reply that would leave the chat blank. */
function checkReply(
  { parts, finish }: ModelReply,
  limit: number,
  { model }: ModelDependencies,
): void {
  const isEmpty = !parts.some(
    (part) => part.type === "call" || (part.type === "text" && part.text.trim()),
  );
  // Some servers hide reasoning, which then shows only as tokens spent on nothing.
  const ranOut = isEmpty && finish === "length";
  if (ranOut || parts.some((part) => part.type === "reasoning")) rememberReasoning(model);

  if (ranOut) throw new OutOfTokensError(limit);
  if (isEmpty && finish === "stop") throw new ModelError("empty_answer", "The answer was empty.");
}

/** How long to wait before the same request is sent again. Undefined if it shouldn't be. */
function waitBeforeRetry(
  error: ModelError,
  earlier: ModelError[],
  { limits }: ModelDependencies,
): number | undefined {
  const retries = earlier.filter(({ code }) => MAY_PASS.includes(code)).length;
  if (!MAY_PASS.includes(error.code) || retries >= limits.modelRetries) return undefined;
  if (isCostly(error) && earlier.some(isCostly)) return undefined;
  const waitMs = error.retryAfterMs ?? 500 * 2 ** retries * (0.75 + Math.random() / 2);
  return waitMs <= LONGEST_RETRY_MS ? waitMs : undefined;
}

/** Each of these takes minutes to find out, so they get one more try between them. */
function isCostly(error: ModelError): boolean {
  return error instanceof SilenceError || error instanceof OutOfTokensError;
}

/** Takes back the text that the failed request had streamed. */
export async function discardDraft(leased: LeasedTurn): Promise<void> {
  const { attempt } = leased.turn;
  await leased.write((latest) => retryStep(latest, attempt));
}

function logFailure(
  { code, message }: ModelError,
  leased: LeasedTurn,
  dependencies: ModelDependencies,
): void {
  const fields = { turnId: leased.turn.id, model: dependencies.model.id, code, reason: message };
  dependencies.logger.warn(fields, "model request failed");
}
