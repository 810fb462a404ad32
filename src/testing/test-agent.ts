import { AgentClient, type AgentClientOptions } from "../index.js";
import { type AgentServer, type AgentServerOptions, createAgentServer } from "../server/index.js";

export interface TestAgentOptions extends AgentServerOptions {
  model: NonNullable<AgentServerOptions["model"]>;
  client?: Partial<AgentClientOptions>;
}

export interface TestAgent {
  client: AgentClient;
  server: AgentServer;
  /** Another client of the same server. By default it is another visitor. */
  connect(options?: Partial<AgentClientOptions>): AgentClient;
  close(): Promise<void>;
}

/** The real server and client in one process, with no socket, no rate limit and a database in memory. */
export function createTestAgent({
  client: clientOptions,
  ...options
}: TestAgentOptions): TestAgent {
  const server = createAgentServer({
    database: ":memory:",
    ...options,
    limits: { turnsPerMinute: 0, shutdownMs: 0, ...options.limits },
  });
  const clients: AgentClient[] = [];

  async function fetchInProcess(url: string, { signal, ...init }: RequestInit): Promise<Response> {
    signal?.throwIfAborted();
    const response = await server.fetch(new Request(url, init));
    const body = response.body?.pipeThrough(new TransformStream(), { signal: signal ?? undefined });
    return new Response(body, response);
  }

  function connect(extra?: Partial<AgentClientOptions>): AgentClient {
    const client = new AgentClient({
      baseUrl: "http://localhost",
      fetch: fetchInProcess,
      ...extra,
    });
    clients.push(client);
    return client;
  }

  return {
    client: connect(clientOptions),
    server,
    connect,
    async close() {
      for (const client of clients) client.destroy();
      await server.close();
    },
  };
}
