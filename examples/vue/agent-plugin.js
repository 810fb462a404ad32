import { createAgentServer } from "pagehand/server";
import { loadEnv } from "vite";

/** Mounts the agent at /agent in Vite's dev server. In production, your own server does this. */
export function agentPlugin(options) {
  let agent;
  return {
    name: "agent",
    configureServer(server) {
      readDotEnv(server.config);
      agent = createAgentServer({ database: ":memory:", ...options });
      server.middlewares.use("/agent", agent.listener);
    },
    closeBundle: () => agent?.close(),
  };
}

/** Vite keeps `.env` out of `process.env`, which is where the model and its key are looked for. */
function readDotEnv({ mode, root }) {
  for (const folder of [root, process.cwd()]) {
    for (const [name, value] of Object.entries(loadEnv(mode, folder, "")))
      process.env[name] ||= value;
  }
}
