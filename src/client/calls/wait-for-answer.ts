import { defer, unlessAborted } from "../../base/waiting.js";
import type { AskOptions, Waitlist } from "./waitlist.js";

/** Puts a call on the list. Rejects once the signal aborts, and from that instant no answer counts. */
export function waitForAnswer<Asked extends { invocationId: string }, Answer>(
  list: Waitlist<Asked, Answer>,
  asked: Asked,
  options: AskOptions<Answer>,
): Promise<Answer> {
  const { signal } = options;
  signal.throwIfAborted();
  const { promise, resolve } = defer<Answer>();
  const entry = { ...options, asked, resolve };
  const withdraw = (): void => list.remove(entry);
  list.add(entry);
  signal.addEventListener("abort", withdraw);
  return unlessAborted(promise, signal).finally(() =>
    signal.removeEventListener("abort", withdraw),
  );
}
