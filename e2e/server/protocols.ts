import { randomUUID } from "node:crypto";
import { opening, PING } from "./api.js";

/** For each protocol, the path and body of a first message from a page that offers `ping`. */
const FIRST_MESSAGES = {
  native: (text) => ["/chat/v1/turn", opening(text)],
  AGO: (content) => [
    "/api/sdk/v1/messages",
    { content, client_functions: [PING], client_functions_mode: "pause" },
  ],
  "AG-UI": (content) => [
    "/ag-ui",
    {
      threadId: randomUUID(),
      runId: "1",
      messages: [{ id: "1", role: "user", content }],
      tools: [PING],
    },
  ],
};

export const PROTOCOLS = Object.keys(FIRST_MESSAGES);

/** Says hello in process, as `user` or as a new visitor. Resolves with "ok", or the error's code. */
export async function sayHello(agent, protocol, { user = undefined, address = "192.0.2.1" } = {}) {
  const [path, body] = FIRST_MESSAGES[protocol]("Hello");
  const headers = {
    "content-type": "application/json",
    "pagehand-visitor": randomUUID(),
    "x-user-anon-id": randomUUID(),
    ...(user && { "x-user": user }),
  };
  const init = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await agent.fetch(new Request(`http://localhost${path}`, init), { address });
  const text = await response.text();
  return response.ok ? "ok" : JSON.parse(text).error.code;
}
