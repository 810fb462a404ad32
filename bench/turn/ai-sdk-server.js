// The AI SDK's usual chat route, with tools that run in the browser. It stores nothing.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { convertToModelMessages, jsonSchema, streamText } from "ai-7";
import { createOpenAICompatible } from "ai-7-openai-compatible";
import { FUNCTIONS } from "./workload.js";

const model = createOpenAICompatible({ name: "mock", baseURL: process.argv[2] })("mock");
const tools = Object.fromEntries(
  FUNCTIONS.map(({ name, description, parameters }) => [
    name,
    { description, inputSchema: jsonSchema(parameters) },
  ]),
);

const server = createServer(async (request, response) => {
  const { messages } = await json(request);
  streamText({
    model,
    tools,
    messages: await convertToModelMessages(messages),
  }).pipeUIMessageStreamToResponse(response);
});
server.keepAliveTimeout = 75_000;
server.listen(0, "127.0.0.1", () =>
  console.error(`listening on http://127.0.0.1:${server.address().port}`),
);
