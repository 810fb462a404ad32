// A server with the default limits on sizes, which also tells how long its event loop was held.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createAgentServer } from "../../dist/server/index.js";

const [modelUrl, database] = process.argv.slice(2);

/** Linux has each thread's CPU time here. Elsewhere the whole process's stands in, which is more. */
const THREAD_TIMES = "/proc/thread-self/schedstat";
const hasThreadTimes = existsSync(THREAD_TIMES);

function now() {
  const { user, system } = process.cpuUsage();
  const cpuMs = hasThreadTimes
    ? Number.parseInt(readFileSync(THREAD_TIMES, "latin1"), 10) / 1e6
    : (user + system) / 1e3;
  return { cpuMs, wallMs: performance.now() };
}

// A timer can fire only once in each turn of the event loop.
let longest = { cpuMs: 0, wallMs: 0 };
let last = now();
setInterval(() => {
  const current = now();
  for (const clock of ["cpuMs", "wallMs"])
    longest[clock] = Math.max(longest[clock], current[clock] - last[clock]);
  last = current;
}, 2);

const codes = Array.from({ length: 4_000 }, (_, index) => `code${index}`);
const item = { anyOf: [{ type: "number", multipleOf: 0.01 }, { enum: codes }] };

// Some users get a model that goes through a vendor's package, to the same mock.
process.env.ANTHROPIC_BASE_URL = modelUrl;
process.env.ANTHROPIC_API_KEY = "unused";

const agent = createAgentServer({
  model: { name: "mock", url: modelUrl },
  contextWindow: 1_000_000,
  database,
  authenticate: (request) => ({
    id: request.headers.get("x-user"),
    model: request.headers.get("x-model") ?? undefined,
  }),
  forUser: (user) => ({ model: user.model }),
  tools: [
    {
      name: "book",
      description: "Books amounts and codes.",
      parameters: { type: "object", properties: { items: { type: "array", items: item } } },
      handler: () => "Booked.",
    },
  ],
  // Rates and budgets are counted, but out of reach, so that no request is refused for them.
  limits: {
    turnsPerMinute: 1e6,
    busyMsPerMinute: 1e6,
    tokensPerDay: 1e12,
    tokensPerDayAllTenants: 1e12,
    tokensPerDayPerUser: 1e12,
    storedBytesPerDayPerUser: 2 ** 30,
  },
});

const server = createServer(async (request, response) => {
  if (request.url === "/longest-stall") {
    await new Promise((resolve) => setTimeout(resolve, 20));
    response.end(JSON.stringify(longest));
    longest = { cpuMs: 0, wallMs: 0 };
  } else if (request.url === "/delete-user") {
    await agent.deleteUser(request.headers["x-user"]);
    response.end();
  } else {
    agent.listener(request, response);
  }
});
server.keepAliveTimeout = 120_000;
server.listen(0, "127.0.0.1", () =>
  console.error(`listening on http://127.0.0.1:${server.address().port}`),
);
