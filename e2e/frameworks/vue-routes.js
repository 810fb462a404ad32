import { AgentProvider, useAgentClient, useAgentFunction, useAgentNavigation } from "pagehand/vue";
import { createApp, h, Suspense } from "vue";
import { createRouter, createWebHashHistory, RouterView } from "vue-router";

function page(path, loadingMs = 0) {
  return {
    async setup() {
      const read = { name: "read", description: "Reads the page", readOnly: true };
      useAgentFunction({ ...read, handler: () => `${path} 0` });
      await new Promise((resolve) => setTimeout(resolve, loadingMs));
      return () => h("p", path);
    },
  };
}

export function start(baseUrl) {
  const router = createRouter({
    history: createWebHashHistory(),
    routes: [
      { path: "/", component: page("/") },
      { path: "/streamed", component: page("/streamed", 2_000) },
      { path: "/guarded", redirect: "/" },
      { path: "/blocked", component: page("/blocked"), beforeEnter: () => false },
    ],
  });
  const app = createApp({
    setup() {
      window.client = useAgentClient();
      const names = ["streamed", "guarded", "blocked"];
      useAgentNavigation(
        router.push,
        names.map((name) => ({ name, path: `/${name}` })),
      );
      return () => h(RouterView, ({ Component }) => Component && h(Suspense, () => h(Component)));
    },
  });
  app.use(router).use(AgentProvider, { baseUrl });
  void router.isReady().then(() => app.mount("#app"));
}
