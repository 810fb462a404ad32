// One turn through Pagehand, the AI SDK and a bare relay, in one run. Exits with 1 on a missed target.
// Usage: npm run bench [-- cpu paced memory history steps catalog requests stalls]
import { longestStalls } from "./stalls/longest-stalls.js";
import { aiSdk, floor, pagehand, startProcess } from "./turn/contenders.js";
import {
  catalogUploads,
  conversation,
  cpuByCalls,
  cpuPerTurn,
  memoryWithStreams,
  requestsInChromium,
} from "./turn/measures.js";

const model = await startProcess("mock-model.js", () => []);

/** One after another, so that they don't compete. */
async function each<Value>(measure: (contender: typeof floor) => Promise<Value>): Promise<Value[]> {
  return [await measure(floor), await measure(aiSdk), await measure(pagehand)];
}

function row(label: string, cells: (number | string)[], verdict = ""): void {
  const texts = cells.map((cell) =>
    (typeof cell === "number" ? cell.toFixed(1) : cell).padStart(12),
  );
  console.log(`${label.padEnd(48)}${texts.join("")}  ${verdict}`);
}

function verdict(figure: string, met: boolean): string {
  if (!met) process.exitCode = 1;
  return `${figure}: ${met ? "met" : "MISSED"}`;
}

function compare(label: string, values: number[], target?: number): void {
  const ratio = Number(values[2]) / Number(values[1]);
  const figure = `${ratio.toFixed(2)} of the AI SDK`;
  row(label, values, target ? verdict(`${figure}, at most ${target}`, ratio <= target) : figure);
}

const PARTS: Record<string, () => Promise<void>> = {
  async cpu() {
    const results = await each((one) => cpuPerTurn(one, `${model.url}/fast`, 300, 10));
    compare(
      "Server CPU a turn, ms",
      results.map(({ warm }) => warm),
      0.25,
    );
    compare(
      "The same in a process's first 300 turns",
      results.map(({ cold }) => cold),
      0.35,
    );
  },
  async paced() {
    const results = await each((one) => cpuPerTurn(one, `${model.url}/paced`, 100, 100));
    compare(
      "Server CPU a turn at 50 deltas a second, ms",
      results.map(({ warm }) => warm),
    );
  },
  async memory() {
    const results = await each((one) => memoryWithStreams(one, `${model.url}/held`, 1_000));
    compare(
      "Resident memory with 1,000 open streams, MB",
      results.map(({ rss }) => rss),
      0.45,
    );
    compare(
      "Heap and buffers that they add, MB",
      results.map(({ addedHeap }) => addedHeap),
      0.6,
    );
  },
  async history() {
    const results = await each((one) => conversation(one, `${model.url}/fast`, 500));
    for (const turn of [2, 50]) {
      const sizes = results.map((turns) => Number(turns[turn - 1]?.bytes) / 1000);
      row(
        `Bodies uploaded in turn ${turn}, kB`,
        sizes,
        verdict("at most 2", Number(sizes[2]) <= 2),
      );
    }
    const [early = [], late = []] = [50, 500].map((end) =>
      results.map((turns) =>
        turns.slice(end - 20, end).reduce((sum, { cpuMs }) => sum + cpuMs / 20, 0),
      ),
    );
    const growth = Number(late[2]) / Number(early[2]);
    row("Server CPU a turn, turns 31 to 50, ms", early);
    row(
      "Server CPU a turn, turns 481 to 500, ms",
      late,
      verdict(`${growth.toFixed(1)} times, at most 10`, growth <= 10),
    );
  },
  async steps() {
    const [few = 0, many = 0] = await cpuByCalls(`${model.url}/fast`, [2, 20]);
    const growth = many / few;
    row("Server CPU a turn of 2 large results, ms", ["", "", few]);
    row(
      "Server CPU a turn of 20 large results, ms",
      ["", "", many],
      verdict(`${growth.toFixed(1)} times, at most 11`, growth <= 11),
    );
  },
  async catalog() {
    const { whole, changed } = await catalogUploads(`${model.url}/fast`);
    row("Upload with 2,000 new functions, kB", ["", "", whole / 1000]);
    row(
      "Upload when one description changes, kB",
      ["", "", changed / 1000],
      verdict("at most 20", changed <= 20_000),
    );
  },
  async requests() {
    const [first = [], ...later] = await requestsInChromium(`${model.url}/fast`, 5);
    const seen = [...new Set(later.map((methods) => methods.join(" ")))].join(" or ");
    row("Requests of the first turn, across origins", [], first.join(" "));
    row("Requests of each later turn, of two steps", [], verdict(seen, seen === "POST POST"));
  },
  async stalls() {
    console.log("The longest stall of the event loop, in ms of the main thread's CPU:");
    for await (const { name, cpuMs, wallMs } of longestStalls(
      new RegExp(process.env.CASES ?? ""),
    )) {
      const figure = `${wallMs.toFixed(0)} ms on the clock; at most 100`;
      row(name, ["", "", cpuMs], verdict(figure, cpuMs <= 100));
    }
  },
};

try {
  row("", [floor.name, aiSdk.name, pagehand.name]);
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
  for (const name of names) {
    if (!PARTS[name]) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
    await PARTS[name]();
  }
} finally {
  await model.stop();
}
process.exit();
