import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Resolves with the server's address, and rejects with what to do about a port that is taken. */
export async function listen(server: Server, port: number, host: string): Promise<string> {
  await once(server.listen(port, host), "listening").catch((error) => {
    const hint =
      error.code === "EADDRINUSE"
        ? "the port is in use. Choose another with --port."
        : error.message;
    throw new Error(`Can't listen on ${host}:${port}: ${hint}`);
  });
  const name = host.includes(":") ? `[${host}]` : host;
  return `http://${name}:${(server.address() as AddressInfo).port}`;
}
