import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { agentPlugin } from "./agent-plugin.js";

const { PAGEHAND_MODEL: name, PAGEHAND_MODEL_URL: url, PAGEHAND_MODEL_KEY: key } = process.env;

export default defineConfig({
  plugins: [react(), agentPlugin({ model: name ? { name, url, key } : undefined })],
  cacheDir: "../../node_modules/.vite/react-example",
});
