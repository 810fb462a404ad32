import type { IncomingMessage } from "node:http";

const PATIENCE_MS = 1000;

/**
 * Lets go of a stream whose last event has come, without waiting for the server to close it. A
 * response that is read to its end leaves its connection for the next request, so it gets a moment
 * to end before it is cancelled.
 */
export async function discardRest(stream: ReadableStream<unknown>): Promise<void> {
  const reader = stream.getReader();
  const timer = setTimeout(() => reader.cancel().catch(() => {}), PATIENCE_MS).unref();
  try {
    while (!(await reader.read()).done);
  } catch {
    // The reply is complete, so a failure from here on doesn't matter.
  } finally {
    clearTimeout(timer);
  }
}

/** The same for a response of `node:http`. */
export function discardResponse(response: IncomingMessage): void {
  response.resume();
  if (response.complete) return;
  const timer = setTimeout(() => response.destroy(), PATIENCE_MS).unref();
  response.once("close", () => clearTimeout(timer));
}
