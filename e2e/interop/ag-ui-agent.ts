import { randomUUID } from "node:crypto";
import { HttpAgent } from "@ag-ui/client";

export const weather = {
  name: "weather",
  description: "The weather in a city",
  parameters: { type: "object", properties: { city: { type: "string" } } },
};

/** AG-UI's own client. It checks the shape and the order of every event. */
export function connectAgUi(server, { user, Agent = HttpAgent, ...config } = {}) {
  const headers = user ? { authorization: `Bearer ${user}` } : {};
  const agent = new Agent({ url: `${server.url}/ag-ui`, headers, ...config });
  const events = [];
  agent.subscribe({ onEvent: ({ event }) => void events.push(event) });
  const run = (parameters) => agent.runAgent({ tools: [weather], ...parameters });
  return {
    agent,
    events,
    run,
    say(content, parameters) {
      agent.addMessage({ id: randomUUID(), role: "user", content });
      return run(parameters);
    },
    answer(toolCallId, content, error) {
      agent.addMessage({ id: randomUUID(), role: "tool", toolCallId, content, error });
    },
    pending: () => events.at(-1).outcome.pendingToolCallIds,
    lines: () => agent.messages.map(({ role, content = "" }) => `${role}: ${content}`),
  };
}
