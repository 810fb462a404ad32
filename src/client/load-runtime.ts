import type { Transport } from "./transport.js";

export type Runtime = typeof import("./runtime/index.js");

/**
 * What drives a turn and runs calls is fetched with the first message, not with the page.
 * All callers share one promise, since separate imports may resolve out of order.
 */
export function runtimeLoader(transport: Transport): () => Promise<Runtime> {
  let loading: Promise<Runtime> | undefined;
  return () => {
    loading ??= import("./runtime/index.js").catch((cause) => {
      loading = undefined;
      throw transport.markUnreachable(cause);
    });
    return loading;
  };
}
