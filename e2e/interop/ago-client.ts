import { randomUUID } from "node:crypto";
import { AgoClient } from "@useago/sdk";
import { onTestFinished } from "vitest";

export const NO_PARAMETERS = {
  description: "Does it",
  parameters: { type: "object", properties: {} },
};

/** AGO's own client, with what it has been sent and has finished. */
export function connectAgo(server, config = {}) {
  const client = new AgoClient({ baseUrl: server.url, widgetId: randomUUID(), ...config });
  onTestFinished(() => client.destroy());
  const [frames, answers] = [[], []];
  client.on("stream:message", (frame) => frames.push(frame));
  client.on("message:complete", (message) => {
    if (message.status !== "WAITING_CLIENT") answers.push(message);
  });
  return { client, frames, answers };
}

export function submit(client, callId, result) {
  return client.submitToolCallForm(callId, { _type: "client_function_result", result });
}

/** A turn that has paused on its calls, which the client holds for an approval that never comes. */
export async function pauseTurn(server, config = {}) {
  const ago = connectAgo(server, { approvalPolicy: () => true, ...config });
  ago.client.registerFunction("save", () => "saved", NO_PARAMETERS);
  const paused = await ago.client.sendMessage("Save it");
  return { ...ago, paused, callIds: ago.frames.at(-2).waiting_tool_call_ids };
}
