import { createAgentServer } from "pagehand/server";

/** Mounts the agent at /agent in Vite's dev server. In production, your own server does this. */
export function agentPlugin(options) {
  let agent;
  return {
    name: "agent",
    configureServer(server) {
      agent = createAgentServer({ database: ":memory:", ...options });
      server.middlewares.use("/agent", agent.listener);
    },
    closeBundle: () => agent?.close(),
  };
}
