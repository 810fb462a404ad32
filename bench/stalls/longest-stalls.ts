import { join } from "node:path";
import { startProcess } from "../turn/contenders.js";
import { CASES } from "./cases.js";
import { calling, startMockModel } from "./mock-model.js";
import { User } from "./user.js";

/** The most time between two turns of the server's event loop. */
export interface Stall {
  name: string;
  /** Of the main thread, which other programs on the machine don't add to. */
  cpuMs: number;
  wallMs: number;
}

/** Sends each case whose name matches to one server, in turn. */
export async function* longestStalls(only: RegExp): AsyncGenerator<Stall> {
  const model = await startMockModel();
  const server = await startProcess("../stalls/server.js", (folder) => [
    model.url,
    join(folder, "bench.db"),
  ]);
  try {
    // The first turn of a process loads the model's adapter, whatever its input.
    await new User(server.url, model).say({ replies: [calling(["search_docs", { query: "a" }])] });
    await new User(server.url, model).withAnthropic().say({});
    for (const [name, run] of Object.entries(CASES)) {
      if (!only.test(name)) continue;
      const user = new User(server.url, model);
      await user.request("/longest-stall");
      await run(user);
      if (model.replies.length > 0) throw new Error(`${name}: the turn ended early.`);
      yield { name, ...JSON.parse(await user.request("/longest-stall")) };
    }
  } finally {
    await server.stop();
    model.close();
  }
}
