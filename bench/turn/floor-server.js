// The least that any server could do: pass the request to the model and its bytes back, unread.
import { createServer, request as post } from "node:http";

const server = createServer((request, response) => {
  const upstream = post(`${process.argv[2]}/chat/completions`, { method: "POST" }, (answer) => {
    answer.pipe(response.writeHead(200, { "content-type": "text/event-stream" }));
  });
  request.pipe(upstream);
});
server.keepAliveTimeout = 75_000;
server.listen(0, "127.0.0.1", () =>
  console.error(`listening on http://127.0.0.1:${server.address().port}`),
);
