import type { Transport } from "./transport.js";

export type Runtime = typeof import("./runtime/index.js");

/** What drives a turn and runs calls is fetched with the first message, not with the page. */
export function loadRuntime(transport: Transport): Promise<Runtime> {
  return import("./runtime/index.js").catch((cause) => {
    throw transport.markUnreachable(cause);
  });
}
