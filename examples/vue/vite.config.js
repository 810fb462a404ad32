import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vite";
import { agentPlugin } from "./agent-plugin.js";

export default defineConfig({
  plugins: [vue(), agentPlugin()],
  cacheDir: "../../node_modules/.vite/vue-example",
});
