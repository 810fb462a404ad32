import { type App, hasInjectionContext, nextTick } from "vue";
import { AgentScope } from "../bindings/agent-scope.js";
import type { ProviderOptions } from "../bindings/provider-options.js";
import { AgentClient } from "../client/agent-client.js";
import type { AgentClientOptions } from "../client/options.js";
import { loadingParts } from "./loading-parts.js";
import { SCOPE } from "./use-scope.js";

export type AgentProviderOptions = ProviderOptions;

const SECOND_COPY =
  'Pagehand has a different copy of Vue than the app, as when it is installed as a link to a folder. Install the tarball that "npm pack" makes of that folder, or in Vite set resolve.dedupe to ["vue"].';

/** The plugin: `app.use(AgentProvider, { baseUrl })`, or `app.use(AgentProvider, { client })`. */
export const AgentProvider = {
  install(app: App, options: AgentProviderOptions): void {
    // Only the app's own copy of Vue knows its context. Another's refs would never redraw the app.
    if (!app.runWithContext(hasInjectionContext)) console.error(SECOND_COPY);
    const client = options?.client ?? ownClient(app, options as AgentClientOptions);
    app.provide(
      SCOPE,
      new AgentScope(client, { committed, loadingParts: () => loadingParts(app) }),
    );
  },
};

async function committed(): Promise<boolean> {
  // A render that fails is reported by Vue, and is no failure of the call that led to it.
  await nextTick().catch(() => {});
  return true;
}

/** A client that lives from the app's mount to its unmount, so on a server it touches nothing. */
function ownClient(app: App, options: AgentClientOptions): AgentClient {
  const client = new AgentClient({ ...options, autoResume: false, registry: undefined });
  const mounted = new AbortController();
  const { mount, unmount } = app;

  async function start(): Promise<void> {
    const { $router } = app.config.globalProperties as { $router?: { isReady(): Promise<void> } };
    // A first route that fails is the router's to report, and leaves nothing more to wait for.
    await $router
      ?.isReady()
      .then(() => nextTick())
      .catch(() => {});
    await client.resumeWhenReady({ signal: mounted.signal });
  }

  // An app has no hook for its mount, and none for its unmount before Vue 3.5.
  app.mount = (...args) => {
    if (options.registry) client.addRegistry(options.registry);
    const root = mount(...args);
    if (options.autoResume !== false) start();
    return root;
  };
  app.unmount = () => {
    unmount();
    mounted.abort();
    client.destroy();
  };
  return client;
}
