import { unreachable } from "./http/unreachable.js";
import type { Services } from "./services.js";

export type Runtime = typeof import("./runtime.js");

let loading: Promise<Runtime> | undefined;
let loaded: Runtime | undefined;

/** All callers share one promise, since separate imports may resolve out of order. */
export function loadRuntime(): Promise<Runtime> {
  loading ??= import("./runtime.js").then(
    (runtime) => {
      loaded = runtime;
      return runtime;
    },
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** For a client. A failed download counts as being offline, and so may be tried again. */
export function runtimeFor({ options }: Services): Promise<Runtime> {
  return loadRuntime().catch((cause) => Promise.reject(unreachable(options.baseUrl, cause)));
}

/** For a moment that can't wait, such as `pagehide`. Before it has loaded, no call has begun. */
export function runtimeIfLoaded(): Runtime | undefined {
  return loaded;
}
