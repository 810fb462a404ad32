import { json } from "node:stream/consumers";
import { RunAgentInputSchema } from "@ag-ui/core/schemas";
import { createTestAgent } from "pagehand/testing";
import { expect, onTestFinished } from "vitest";
import { listen } from "../support/listen.js";

export const say = (messageId, delta) => [
  { type: "TEXT_MESSAGE_START", messageId, role: "assistant" },
  { type: "TEXT_MESSAGE_CONTENT", messageId, delta },
  { type: "TEXT_MESSAGE_END", messageId },
];

export const call = (toolCallId, toolCallName, args = {}, parentMessageId = undefined) => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName, parentMessageId },
  { type: "TOOL_CALL_ARGS", toolCallId, delta: JSON.stringify(args) },
  { type: "TOOL_CALL_END", toolCallId },
];

export const result = (toolCallId, content) => ({
  type: "TOOL_CALL_RESULT",
  messageId: `result-of-${toolCallId}`,
  toolCallId,
  content,
});

export const finish = (fields = {}) => ({ type: "RUN_FINISHED", ...fields });

export const interrupt = (...interrupts) => finish({ outcome: { type: "interrupt", interrupts } });

/** Keeps a stream open, and says nothing. */
export const FOR_EVER = new Promise(() => {});

/**
 * An AG-UI endpoint that plays one entry for each run, and then says "Done.". An entry is a function
 * that takes the response, or a list of events, raw text to write, and promises to wait for.
 */
export async function serveMockAgent(runs) {
  const inputs = [];
  const requests = [];
  const http = await listen(async (request, response) => {
    const input = await json(request);
    const run = runs[inputs.length] ?? [say(`done-${inputs.length}`, "Done."), finish()];
    inputs.push(input);
    requests.push({ headers: request.headers, response });
    if (typeof run === "function") return run(response);

    const { threadId, runId } = input;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const item of [{ type: "RUN_STARTED", threadId, runId }, ...run.flat()]) {
      if (item instanceof Promise) await item;
      else response.write(typeof item === "string" ? item : `data: ${JSON.stringify(item)}\n\n`);
    }
    response.end();
  });
  onTestFinished(async () => {
    await http.close();
    for (const input of inputs) expect(RunAgentInputSchema.parse(input)).toEqual(input);
  });
  return { url: http.url, inputs, requests };
}

/** Pagehand in this process on the agent at `url`, with a page function `getCart` that counts its runs. */
export function startOn(url, { headers = undefined, ...options } = {}) {
  const logged = [];
  const log = (fields) => logged.push(fields);
  const logger = { info() {}, warn: log, error: log };
  const agent = createTestAgent({ model: { agUi: url, headers }, logger, ...options });
  onTestFinished(() => agent.close());
  const ran = [];
  const getCart = (params) => {
    ran.push(params);
    return ["lamp"];
  };
  agent.client.registerFunction("getCart", getCart, { description: "The cart" });
  return { ...agent, logged, ran };
}

export async function startMock(runs, options = {}) {
  const mock = await serveMockAgent(runs);
  return { ...mock, ...startOn(mock.url, options) };
}

/** An answer as the chat shows it: its texts, and `name: status` for each card. */
export const outline = (message) =>
  message?.parts.map(({ text, call }) => text ?? `${call.functionName}: ${call.status}`);

export const lastAnswer = (client) => outline(client.getSnapshot().messages.at(-1));

/** Waits for a turn that must fail. Resolves with its error, and its answer as the chat shows it. */
export async function failure(client, turn) {
  await expect(turn).rejects.toThrow();
  const answer = client.getSnapshot().messages.at(-1);
  expect(answer.status).toBe("ERROR");
  return { error: answer.error, shown: outline(answer) };
}
