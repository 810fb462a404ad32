import { request as forward } from "node:http";
import { launchBrowser } from "../../e2e/support/browser.js";
import { listen } from "../../e2e/support/listen.js";
import { type Chat, type Contender, pagehand, type Server } from "./contenders.js";
import { ANSWER, FUNCTIONS, QUESTION, RESULT } from "./workload.js";

async function checkedTurn(chat: Chat): Promise<void> {
  if ((await chat.turn()) !== ANSWER) throw new Error("An answer didn't arrive whole.");
}

async function withServer<Value>(
  contender: Contender,
  modelUrl: string,
  measure: (server: Server) => Promise<Value>,
): Promise<Value> {
  const server = await contender.start(modelUrl);
  return measure(server).finally(server.stop);
}

async function cpuOf(server: Server, work: () => Promise<unknown>): Promise<number> {
  const before = await server.ask("cpu");
  await work();
  return (await server.ask("cpu")).cpuMs - before.cpuMs;
}

/**
 * Seven rounds, in which each turn is a new visitor's first, catalog included. `cold` is the first,
 * and `warm` the median of the last three, when the JIT has settled.
 */
export function cpuPerTurn(
  contender: Contender,
  modelUrl: string,
  turns: number,
  atOnce: number,
): Promise<{ cold: number; warm: number }> {
  return withServer(contender, modelUrl, async (server) => {
    const worker = async (): Promise<void> => {
      for (let turn = 0; turn < turns / atOnce; turn++)
        await checkedTurn(contender.chat(server.url, fetch));
    };
    const rounds: number[] = [];
    for (let round = 0; round < 7; round++) {
      rounds.push(
        (await cpuOf(server, () => Promise.all(Array.from({ length: atOnce }, worker)))) / turns,
      );
    }
    return { cold: Number(rounds[0]), warm: Number(rounds.slice(-3).sort((a, b) => a - b)[1]) };
  });
}

/** In MB after garbage collection, with each stream in the middle of its answer. */
export function memoryWithStreams(
  contender: Contender,
  modelUrl: string,
  streams: number,
): Promise<{ rss: number; addedHeap: number }> {
  return withServer(contender, modelUrl, async (server) => {
    const chats: Chat[] = [];
    let ended = 0;
    const open = (): Promise<void> =>
      new Promise((resolve, reject) => {
        const chat = contender.chat(server.url, fetch);
        chats.push(chat);
        chat
          .turn(resolve)
          .catch(reject)
          .finally(() => ended++);
      });
    await open();
    const before = await server.ask("memory");
    while (chats.length <= streams) await Promise.all(Array.from({ length: 20 }, open));
    const after = await server.ask("memory");
    if (ended > 0) throw new Error(`${ended} streams didn't stay open.`);
    for (const chat of chats) chat.close?.();
    const addedHeap = after.heapUsed + after.external - before.heapUsed - before.external;
    return { rss: after.rss / 1e6, addedHeap: addedHeap / 1e6 };
  });
}

/** One long conversation: the bytes that each turn uploads, and the server's CPU for each. */
export function conversation(
  contender: Contender,
  modelUrl: string,
  turns: number,
): Promise<{ bytes: number; cpuMs: number }[]> {
  return withServer(contender, modelUrl, async (server) => {
    for (let turn = 0; turn < 200; turn++) await checkedTurn(contender.chat(server.url, fetch));
    let bytes = 0;
    const chat = contender.chat(server.url, (url, init) => {
      bytes += Buffer.byteLength(String(init?.body ?? ""));
      return fetch(url, init);
    });
    const results = [];
    while (results.length < turns) {
      bytes = 0;
      const cpuMs = await cpuOf(server, () => checkedTurn(chat));
      results.push({ bytes, cpuMs });
    }
    return results;
  });
}

/** The methods of the requests that reach the server in each turn of a page on another origin. */
export function requestsInChromium(modelUrl: string, turns: number): Promise<string[][]> {
  return withServer(pagehand, modelUrl, async (server) => {
    let methods: string[] = [];
    const counter = await listen((request, response) => {
      methods.push(request.method);
      const { method, headers } = request;
      request.pipe(
        forward(server.url + request.url, { method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    });
    const site = await listen((_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end("<p>App"),
    );
    const browser = await launchBrowser();
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.evaluate(`import("${server.url}/pagehand.js").then(({ AgentClient }) => {
      window.client = new AgentClient({ baseUrl: "${counter.url}" });
      for (const fn of ${JSON.stringify(FUNCTIONS)}) client.registerFunction(fn.name, () => (${JSON.stringify(RESULT)}), fn);
    })`);
    const results: string[][] = [];
    while (results.length < turns) {
      methods = [];
      await page.evaluate(`client.sendMessage(${JSON.stringify(QUESTION)})`);
      await page.waitForTimeout(300);
      results.push(methods);
    }
    await Promise.all([browser.close(), site.close(), counter.close()]);
    return results;
  });
}
