import type { Registry } from "../../functions/registry.js";
import type { CallResult } from "../../functions/run-call.js";
import { validateArguments } from "../../functions/validate-arguments.js";
import { FILES_PER_RESULT, type FilePart } from "../../protocol/files.js";
import type { Services } from "../services.js";
import type { Invocation } from "../snapshot.js";
import { CallApproval, toVerdict } from "./call-approval.js";
import { invoke, lookUp } from "./invoke.js";
import { resultEvent } from "./result-event.js";

const looseFiles = new WeakMap<Services["files"], string[]>();

/** A call from outside any turn: the app's own, the inspector's or a browser agent's. */
export async function invokeAlone(
  services: Services,
  invocation: Invocation,
  signals: AbortSignal[],
  registry?: Registry,
): Promise<CallResult> {
  const call = new AbortController();
  const { signal } = call;
  const abort = (): void => call.abort(signals.find(({ aborted }) => aborted)?.reason);
  for (const source of signals) source.addEventListener("abort", abort);
  if (signals.some(({ aborted }) => aborted)) abort();

  const approval = new CallApproval(services, invocation, {
    signal,
    find: lookUp(services, registry).find,
  });
  const result = await invoke(services, invocation, {
    signal,
    registry,
    validate: validateArguments,
    saveFile: (blob) => holdLooseFile(services, blob),
    approve: async (review, args) => toVerdict(await approval.decide(review, args)),
  });
  for (const source of signals) source.removeEventListener("abort", abort);
  const { invocationId, functionName } = invocation;
  services.events.emit("function:result", resultEvent(invocationId, functionName, result.outcome));
  return result;
}

/** Such a call's files are never uploaded, so only the latest are kept. */
function holdLooseFile({ files }: Services, blob: Blob): FilePart {
  const file = files.hold(blob);
  const ids = [...(looseFiles.get(files) ?? []), file.id];
  for (const id of ids.slice(0, -FILES_PER_RESULT)) files.held.delete(id);
  looseFiles.set(files, ids.slice(-FILES_PER_RESULT));
  return file;
}
