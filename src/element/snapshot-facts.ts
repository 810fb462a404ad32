// What several parts of the chat read from a snapshot.
import type { Approval, Snapshot } from "../client/snapshot.js";

/** Whether the open conversation has a turn under way, or a call that waits for the user. */
export function isBusy({ status }: Snapshot): boolean {
  return status !== "idle" && status !== "loading";
}

/** The most pressing thing that goes on in a conversation other than the open one. */
export function backgroundActivity({
  background = [],
}: Snapshot): "working" | "awaiting-approval" | undefined {
  const waiting = background.find(({ status }) => status === "awaiting-approval");
  return (waiting ?? background[0])?.status;
}

/** A message may make no sense without its file, so the user must first take that out. */
export function hasRefusedFiles({ attachments }: Snapshot): boolean {
  return attachments.some(({ status }) => status === "failed");
}

/** Names all that waits for the user, in the order in which the chat asks. */
export function waitingKeys({ questions, approvals }: Snapshot): string[] {
  return [...questions.map(({ invocationId }) => invocationId), ...approvals.map(approvalKey)];
}

/** Differs for each question, so a call that is asked about again counts as a new one. */
export function approvalKey(approval: Approval): string {
  const { invocationId, question, description, changed, problems, proposed } = approval;
  const edit = proposed && approval.arguments;
  return JSON.stringify([invocationId, question, description, changed, problems, edit]);
}
