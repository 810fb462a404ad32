import { once } from "node:events";
import { createServer } from "node:http";

/** Serves a `node:http` listener on a loopback port, a free one by default. */
export async function listen(listener, port = 0) {
  const server = createServer(listener).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    server,
    port: server.address().port,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
