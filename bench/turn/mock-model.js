// An OpenAI-compatible model. The path picks its pace: /fast, /paced (50 deltas a second) or /held.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setImmediate, setTimeout } from "node:timers/promises";
import { CALL, DELTAS } from "./workload.js";

/** How much of an answer a held stream sends before it falls silent. */
const HELD_DELTAS = 20;

const server = createServer(async (request, response) => {
  const { messages } = await json(request);
  const pace = request.url.split("/")[1];
  const send = (delta, finish_reason = null, usage = undefined) => {
    const chunk = { id: "c", object: "chat.completion.chunk", created: 1, model: "mock", usage };
    response.write(
      `data: ${JSON.stringify({ ...chunk, choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
    );
  };
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  response.writeHead(200, { "content-type": "text/event-stream" });

  const asked = messages.findLastIndex(({ role }) => role === "user");
  const wanted = /Look (\d+) times/.exec(messages[asked].content)?.[1] ?? 1;
  if (messages.slice(asked).filter(({ role }) => role === "tool").length < wanted) {
    const id = `call_${messages.length}`;
    send({ role: "assistant", tool_calls: [{ index: 0, id, type: "function", function: CALL }] });
    send({}, "tool_calls", usage);
  } else {
    for (const [index, content] of DELTAS.entries()) {
      if (pace === "held" && index === HELD_DELTAS) return;
      send({ content });
      await (pace === "paced" ? setTimeout(20) : setImmediate());
    }
    send({}, "stop", usage);
  }
  response.end("data: [DONE]\n\n");
});
server.keepAliveTimeout = 120_000;
server.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }, () =>
  console.error(`listening on http://127.0.0.1:${server.address().port}`),
);
