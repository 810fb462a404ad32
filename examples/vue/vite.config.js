import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vite";
import { agentPlugin } from "./agent-plugin.js";

const { PAGEHAND_MODEL: name, PAGEHAND_MODEL_URL: url, PAGEHAND_MODEL_KEY: key } = process.env;

export default defineConfig({
  plugins: [vue(), agentPlugin({ model: name ? { name, url, key } : undefined })],
  cacheDir: "../../node_modules/.vite/vue-example",
});
