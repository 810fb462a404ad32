import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";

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
    const choices = [...deltas.map((delta) => ({ delta })), { finish_reason: "stop" }];
    const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${events.join("")}data: [DONE]\n\n`);
  });
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, replies, close: () => void server.close() };
}

/** An answer that makes these calls. */
export function calling(...calls: [name: string, args: object][]): Reply {
  return calls.map(([name, args], index) => ({
    tool_calls: [
      { index, id: `call${index}`, function: { name, arguments: JSON.stringify(args) } },
    ],
  }));
}
