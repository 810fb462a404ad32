/** What a finished call did to the world, as far as anyone can know. */
export type Effect = "done" | "not-done" | "possibly-done";

export function effectOf(call: { status: string; code?: string; started?: boolean }): Effect {
  if (call.status === "success" || call.code === "unserializable_result") return "done";
  return call.status === "unknown" || call.started ? "possibly-done" : "not-done";
}
