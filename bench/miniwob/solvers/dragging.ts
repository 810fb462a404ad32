import type { Agent, Solver } from "../agent.js";
import { boxOf, groups, type Line, ordinal, pick } from "../reading.js";
import { isColour, kindOf, readShapes } from "./shapes.js";

const drag = (agent: Agent, from: Line, to: Line) => agent.act("drag", from, { to: to.states.ref });

/** The items of a list, each with its text. */
async function readItems(agent: Agent) {
  const lines = await agent.read();
  return lines.flatMap((line, index) => {
    if (!("draggable" in line.states)) return [];
    return { line, text: line.name || pick(lines.slice(index), /- text/).value };
  });
}

function placeInList(where: string, from: number): number {
  if (/\d/.test(where)) return ordinal(where);
  if (where.includes("by one")) return where.startsWith("up") ? from - 1 : from + 1;
  return where.includes("top") ? 0 : 4;
}

function placeInGrid(where: string, from: number): number {
  const steps = { up: -3, down: 3, left: -1, right: 1 };
  if (where.includes("by one")) return from + steps[where.split(" ")[0]];
  const [row, column = "center"] = groups(where, /to the (\w+)(?: (\w+))?/);
  return ["top", "center", "bottom"].indexOf(row) * 3 + ["left", "center", "right"].indexOf(column);
}

const moveItem =
  (placeOf: typeof placeInList): Solver =>
  async (agent, task) => {
    const [name, where] = groups(task, /Drag (\S+) (.*)/);
    const items = await readItems(agent);
    const from = items.findIndex(({ text }) => text === name);
    await drag(agent, items[from].line, items[placeOf(where, from)].line);
  };

const OFFSETS = { left: "-25,0", right: "25,0", up: "0,-25", down: "0,25" };

const nudgeShape: Solver = async (agent, task) => {
  const [shape] = await readShapes(agent);
  await agent.act("drag", shape, { value: OFFSETS[groups(task, /(left|right|up|down)/)[0]] });
  await agent.submit();
};

const sortShapes: Solver = async (agent, task) => {
  const [word] = groups(task, /Drag all (\w+)/);
  const all = await readShapes(agent);
  const boxes = all
    .filter((shape) => boxOf(shape).width > 40)
    .map(boxOf)
    .sort((a, b) => a.x - b.x);
  const shapes = all.filter((shape) => boxOf(shape).width <= 40);
  for (const [index, shape] of shapes.entries()) {
    const box = boxes[`${kindOf(shape)}s` === word || isColour(shape, word) ? 0 : 1];
    if (!box) continue;
    const { x, y } = boxOf(shape);
    await agent.act("drag", shape, { value: `${box.x - x + (index - 2) * 6},${box.y - y}` });
  }
  await agent.submit();
};

export const DRAGGING: Record<string, Solver> = {
  "drag-items": moveItem(placeInList),
  "drag-items-grid": moveItem(placeInGrid),
  "drag-circle": nudgeShape,
  "drag-single-shape": nudgeShape,
  "drag-shapes": sortShapes,
  "drag-shapes-2": sortShapes,

  async "drag-box"(agent) {
    await drag(agent, await agent.find("s"), await agent.find("L"));
    await agent.submit();
  },

  async "drag-sort-numbers"(agent) {
    for (let place = 0; place < 3; place++) {
      const rest = (await readItems(agent)).slice(place);
      const [least] = rest.toSorted((a, b) => Number(a.text) - Number(b.text));
      if (least !== rest[0]) await drag(agent, least.line, rest[0].line);
    }
    await agent.submit();
  },

  async "resize-textarea"(agent, task) {
    const pixels = task.includes("larger") ? 20 : -20;
    const handle = pick(await agent.read({ query: "resizable-se" }), /resizable-se/);
    await agent.act("drag", handle, {
      value: task.includes("width") ? `${pixels},0` : `0,${pixels}`,
    });
    await agent.submit();
  },
};
