import type { FilePart } from "../../protocol/files.js";
import type { OutboxEntry } from "../turn/turn-record.js";

/** The files of the message that the server may lack. Until there are none, the message isn't sent. */
export function unsentMessageFiles({ unsent, files = [], uploaded }: OutboxEntry): FilePart[] {
  return unsent ? files.filter(({ id }) => !uploaded?.includes(id)) : [];
}

export function unsentResultFiles({ results, uploaded }: OutboxEntry): FilePart[] {
  const files = Object.values(results).flatMap((outcome) => outcome.files ?? []);
  return files.filter(({ id }) => !uploaded?.includes(id));
}

export function hasUnsentFiles(turn: OutboxEntry): boolean {
  return unsentMessageFiles(turn).length > 0 || unsentResultFiles(turn).length > 0;
}
