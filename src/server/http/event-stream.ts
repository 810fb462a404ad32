import type { Context } from "hono";

const encoder = new TextEncoder();

/**
 * Answers with server-sent events. `frames` yields whole frames, and its signal aborts when the
 * reader goes away. If it throws, the stream ends there, which a client sees as a cut.
 */
export function eventStream(
  c: Context,
  heartbeatMs: number,
  frames: (signal: AbortSignal) => AsyncGenerator<string, void>,
): Response {
  const gone = new AbortController();
  const source = frames(gone.signal);
  let heartbeat: NodeJS.Timeout;

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      heartbeat = setInterval(() => {
        if (Number(controller.desiredSize) > 0) controller.enqueue(encoder.encode(":\n\n"));
      }, heartbeatMs).unref();
    },
    async pull(controller) {
      const next = await source.next().catch(() => undefined);
      if (gone.signal.aborted) return;
      if (next?.done === false) return controller.enqueue(encoder.encode(next.value));
      clearInterval(heartbeat);
      controller.close();
    },
    async cancel() {
      clearInterval(heartbeat);
      gone.abort();
      await source.return().catch(() => {});
    },
  });
  return c.body(body, 200, {
    "content-type": "text/event-stream",
    // `no-transform` keeps compression middleware from buffering it, and the next line nginx.
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  });
}

export function dataFrame(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}
