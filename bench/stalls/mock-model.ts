import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
import { LIMITS, times } from "./inputs.js";

/** The deltas of one answer, in the form of Chat Completions. */
export type Reply = object[];

export interface MockModel {
  url: string;
  /** Each request takes the first, or gets a short text if there is none. */
  replies: Reply[];
  close(): void;
}

/** It sends each answer in one burst, as a proxy that buffers does. */
export async function startMockModel(): Promise<MockModel> {
  const replies: Reply[] = [];
  const server = createServer(async (request, response) => {
    await finished(request.resume());
    const deltas = replies.shift() ?? [{ content: "Done." }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(request.url?.endsWith("/messages") ? asAnthropic(deltas) : asCompletion(deltas));
  });
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, replies, close: () => void server.close() };
}

const frames = (events: object[]): string =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

function asCompletion(deltas: Reply): string {
  const choices = [...deltas.map((delta) => ({ delta })), { finish_reason: "stop" }];
  return `${frames(choices.map((choice) => ({ choices: [choice] })))}data: [DONE]\n\n`;
}

/** Only the answer's text. */
function asAnthropic(deltas: { content?: string }[]): string {
  const toDelta = ({ content }: { content?: string }): object => ({
    type: "content_block_delta",
    index: 0,
    delta: { type: "text_delta", text: content },
  });
  return frames([
    { type: "message_start", message: { usage: { input_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...deltas.map(toDelta),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ]);
}

/** An answer that makes these calls. */
export function calling(...calls: [name: string, args: object][]): Reply {
  return calls.map(([name, args], index) => ({
    tool_calls: [
      { index, id: `call${index}`, function: { name, arguments: JSON.stringify(args) } },
    ],
  }));
}

const READ: [string, object] = ["read", {}];

export const fullStep = (name: string, args: (index: number) => object = () => ({})): Reply =>
  calling(...times(LIMITS.callsPerStep, (index): [string, object] => [name, args(index)]));

export const reads = (count: number): Reply => calling(...times(count, () => READ));

export const scripts = (count: number): Reply =>
  calling(...times(count, (): [string, object] => ["script", { code: "1" }]));
