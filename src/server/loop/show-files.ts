// The part of a model step that concerns images and PDFs: their bytes, and a provider's refusal.
import { AgentError } from "../../protocol/errors.js";
import type { Context } from "../context/build-context.js";
import { windowsWithoutFiles } from "../context/plan-files.js";
import type { Files } from "../files/files.js";
import type { FileContent, ModelError, ModelMessage } from "../models/model.js";
import { narrowWindow } from "../turn/transitions.js";
import { discardDraft } from "./ask-model.js";
import type { LeasedTurn } from "./leased-turn.js";
import type { Answer } from "./try-model.js";

/** Fills in the bytes of the files that the messages show. No others are read. */
export async function loadFiles(
  messages: ModelMessage[],
  owner: string,
  files: Files,
): Promise<ModelMessage[]> {
  async function load(file: FileContent): Promise<FileContent> {
    try {
      return { ...file, data: (await files.read(owner, file)).toString("base64") };
    } catch (error) {
      if (error instanceof AgentError && error.code === "file_not_found") return file;
      throw error;
    }
  }

  async function loadMessage(message: ModelMessage): Promise<ModelMessage> {
    if (message.role === "assistant") return message;
    if (message.role === "user") {
      const parts = message.parts.map((part) => (part.type === "file" ? load(part) : part));
      return { ...message, parts: await Promise.all(parts) };
    }
    const results = message.results.map(async (result) =>
      result.files ? { ...result, files: await Promise.all(result.files.map(load)) } : result,
    );
    return { ...message, results: await Promise.all(results) };
  }

  return Promise.all(messages.map(loadMessage));
}

/** Whether a file could have caused the failure. Some servers answer one that they can't read with a 500. */
function mayBeOverFile(error: unknown): error is AgentError {
  const codes = ["model_rejected", "model_unavailable", "context_overflow"];
  return error instanceof AgentError && codes.includes(error.code);
}

/**
 * After a failure, asks again with fewer files, so that no file can block a conversation. Providers
 * have no common way to name the cause, so files are withheld for good only once a request without
 * them has succeeded. Otherwise `failure` is thrown.
 */
export async function askWithoutFiles(
  failure: unknown,
  context: Context,
  leased: LeasedTurn,
  ask: (context: Context) => Promise<Answer | { overflow: ModelError }>,
): Promise<Answer & { prefix: string }> {
  if (!mayBeOverFile(failure)) throw failure;
  // This may have been an outage that has just ended, so the model can ask for such a file again.
  const reason = failure.code === "model_unavailable" ? "failed" : "refused";
  for (const window of windowsWithoutFiles(context.earlier, leased.turn, reason)) {
    await discardDraft(leased);
    const trial = await context.reword(window);
    const answer = await ask(trial).catch((error) => {
      if (!mayBeOverFile(error)) throw error;
    });
    if (!answer || "overflow" in answer) continue;
    await leased.write((turn) => narrowWindow(turn, window, []));
    return { ...answer, prefix: trial.prefix };
  }
  throw failure;
}
