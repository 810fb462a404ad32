import fc from "fast-check";
import { expect, test } from "vitest";
import { ThinkTagReader } from "./think-tag-reader.js";

test.each([
  ["<think>Plan.</think>\n\nHi.", "Plan.", "Hi."],
  ["\n<think>1 < 2 </thin</think>a</think>", "1 < 2 </thin", "a</think>"],
  ["<think></think>", "", ""],
  ["<think>Cut at the li", "Cut at the li", ""],
  ["Write <think>this</think>.", "", "Write <think>this</think>."],
  [" <thinker>", "", " <thinker>"],
  ["<th", "", "<th"],
])("%j is split the same way, however it is cut into pieces", (text, reasoning, answer) => {
  const cuts = fc.array(fc.nat(text.length));
  const property = fc.property(cuts, (unsorted) => {
    const edges = [0, ...unsorted.toSorted((a, b) => a - b), text.length];
    const reader = new ThinkTagReader();
    const read = edges.slice(1).map((end, index) => reader.read(text.slice(edges[index], end)));
    expect([read.join("") + reader.end(), reader.reasoning]).toEqual([answer, reasoning]);
  });
  fc.assert(property, { seed: 1 });
});
