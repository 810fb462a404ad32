import { randomUUID } from "node:crypto";
import { request as forward } from "node:http";
import { launchBrowser } from "../../e2e/support/browser.js";
import { listen } from "../../e2e/support/listen.js";
import { AgentClient, defineRegistry } from "../../src/index.js";
import { type Chat, type Contender, pagehand, type Server } from "./contenders.js";
import {
  ANSWER,
  FUNCTIONS,
  LARGE_RESULT,
  QUESTION,
  questionWithCalls,
  RESULT,
} from "./workload.js";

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

function medianOfLastThree(values: number[]): number {
  return Number(values.slice(-3).sort((a, b) => a - b)[1]);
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
    return { cold: Number(rounds[0]), warm: medianOfLastThree(rounds) };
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

/**
 * Pagehand's CPU for a turn of each number of calls, where every call takes a step and has a large
 * result of its own. Each round makes 200 calls, and the figure is the median of the last three of five.
 */
export function cpuByCalls(modelUrl: string, counts: number[]): Promise<number[]> {
  return withServer(pagehand, modelUrl, async (server) => {
    async function turn(calls: number): Promise<void> {
      const client = new AgentClient({ baseUrl: server.url });
      let made = 0;
      const handler = (): object => ({ id: randomUUID(), page: ++made, ...LARGE_RESULT });
      for (const fn of FUNCTIONS) client.registerFunction(fn.name, handler, fn);
      const { content } = await client.sendMessage(questionWithCalls(calls));
      client.destroy();
      if (content !== ANSWER || made !== calls) throw new Error(`${made} of ${calls} calls ran.`);
    }

    const rounds = counts.map((calls) => ({ calls, times: [] as number[] }));
    for (let round = 0; round < 5; round++) {
      for (const { calls, times } of rounds) {
        const turns = 200 / calls;
        const cpuMs = await cpuOf(server, async () => {
          for (let done = 0; done < turns; done++) await turn(calls);
        });
        times.push(cpuMs / turns);
      }
    }
    return rounds.map(({ times }) => medianOfLastThree(times));
  });
}

/** The bytes that a turn uploads with a new catalog of 2,000 functions, and after one description changes. */
export function catalogUploads(modelUrl: string): Promise<{ whole: number; changed: number }> {
  return withServer(pagehand, modelUrl, async (server) => {
    let bytes = 0;
    const client = new AgentClient({
      baseUrl: server.url,
      fetch(url, init) {
        bytes += Buffer.byteLength(String(init?.body ?? ""));
        return fetch(url, init);
      },
    });
    async function uploadOfTurn(): Promise<number> {
      bytes = 0;
      await checkedTurn({ turn: async () => (await client.sendMessage(QUESTION)).content });
      return bytes;
    }

    const functions = FUNCTIONS.map((fn) => ({ ...fn, handler: () => RESULT }));
    const groups = Array.from({ length: 200 }, (_, index) => ({ name: `shop${index}`, functions }));
    const registry = defineRegistry({ name: "Shops", groups });
    client.addRegistry(registry);
    const whole = await uploadOfTurn();
    const edited = functions.slice(0, 1).map((fn) => ({ ...fn, description: "Finds any order." }));
    registry.createGroup({ name: "shop100", functions: edited });
    const changed = await uploadOfTurn();
    client.destroy();
    return { whole, changed };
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
