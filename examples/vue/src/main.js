import { AgentProvider } from "pagehand/vue";
import { createApp } from "vue";
import { createRouter, createWebHistory } from "vue-router";
import App from "./app.vue";

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: "/", component: () => import("./recipe-list.vue") },
    { path: "/recipes/:id", component: () => import("./recipe-page.vue"), props: true },
    { path: "/shopping", component: () => import("./shopping-list.vue") },
  ],
});

createApp(App).use(router).use(AgentProvider, { baseUrl: "/agent" }).mount("#app");
