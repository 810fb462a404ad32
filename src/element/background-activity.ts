import type { Snapshot } from "../client/snapshot.js";

/** The most pressing thing that goes on in a conversation other than the open one. */
export function backgroundActivity({
  background = [],
}: Snapshot): "working" | "awaiting-approval" | undefined {
  const waiting = background.find(({ status }) => status === "awaiting-approval");
  return (waiting ?? background[0])?.status;
}
