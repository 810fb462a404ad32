import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { agentPlugin } from "./agent-plugin.js";

export default defineConfig({
  plugins: [react(), agentPlugin()],
  cacheDir: "../../node_modules/.vite/react-example",
});
