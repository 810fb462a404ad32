import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A text's vector has a dimension for each of these that it speaks of. */
const TOPICS = [/refund|money back/i, /parcel|delivery/i, /password|locked out/i];

/** The last dimension is for a text that speaks of none, since no real model gives only zeros. */
function vectorOf(text) {
  const topics = TOPICS.map((topic) => topic.test(text));
  return [...topics, !topics.includes(true)].map((has) => (has ? -0.5 : 0));
}

/** An OpenAI-compatible server. `intercept` may hold a request, or give a status to fail it with. */
export async function serveEmbeddings() {
  const mock = {
    url: "",
    requests: [],
    texts: [],
    vectorOf,
    intercept: async (_input) => undefined,
  };
  const server = createServer(async (request, response) => {
    const { model, input } = await json(request);
    mock.requests.push({ path: request.url, model, key: request.headers.authorization });
    const status = await mock.intercept(input);
    response.writeHead(status ?? 200, { "content-type": "application/json" });
    if (status) return response.end(JSON.stringify({ error: { message: `Bad: ${input}` } }));
    mock.texts.push(...input);
    const data = input.map((text, index) => ({ index, embedding: mock.vectorOf(text) }));
    response.end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  mock.url = `http://127.0.0.1:${server.address().port}/v1`;
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return mock;
}
