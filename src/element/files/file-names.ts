import type { Json } from "../../base/json.js";
import type { Message } from "../../client/snapshot.js";
import type { CallView } from "../../functions/call-view.js";

/** The names of files by their ids. Any value may be looked up. */
export type FileNames = ReadonlyMap<Json | undefined, string>;

/** Those that were attached or returned in a conversation. */
export function fileNames(messages: readonly Message[]): FileNames {
  const files = messages
    .flatMap(({ parts }) => parts)
    .flatMap((part) => {
      if (part.type === "call") return part.call.files ?? [];
      return part.type === "file" ? part : [];
    });
  return new Map(files.map(({ id, name }) => [id, name]));
}

/** A call as it is shown: the model passes a file's id, which means nothing to a user. */
export function withFileNames<Call extends Pick<CallView, "arguments" | "calls">>(
  call: Call,
  names: FileNames,
): Call {
  if (names.size === 0) return call;
  return {
    ...call,
    arguments: JSON.parse(JSON.stringify(call.arguments), (_, value) => names.get(value) ?? value),
    calls: call.calls?.map((inner) => withFileNames(inner, names)),
  };
}
