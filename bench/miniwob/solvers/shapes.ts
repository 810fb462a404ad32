import type { Agent, Solver } from "../agent.js";
import { boxOf, groups, type Line, pick } from "../reading.js";

const COLOURS: Record<string, string> = {
  aqua: "0,255,255",
  black: "0,0,0",
  blue: "0,0,255",
  cyan: "0,255,255",
  green: "0,128,0",
  grey: "128,128,128",
  lime: "0,255,0",
  magenta: "255,0,255",
  olive: "128,128,0",
  orange: "255,165,0",
  pink: "255,192,203",
  purple: "128,0,128",
  red: "255,0,0",
  white: "255,255,255",
  yellow: "255,255,0",
};

const KINDS = { rect: "rectangle", circle: "circle", polygon: "triangle" };

export const isColour = (line: Line, name: string) => line.states.color === `rgb(${COLOURS[name]})`;

const channelsOf = (line: Line) => line.states.color.match(/\d+/g).map(Number);

export function kindOf({ name, states }: Line): string {
  return KINDS[states.shape] ?? (/\d/.test(name) ? "digit" : "letter");
}

export async function readShapes(agent: Agent): Promise<Line[]> {
  const { states } = await agent.find(/\[drawing\]/);
  return (await agent.read({ ref: states.ref })).filter((line) => "shape" in line.states);
}

/** Boxes without words are listed with their colours when they are searched for. */
async function readSwatches(agent: Agent): Promise<Line[]> {
  return (await agent.read({ query: "generic color=" })).filter(({ states }) => states.color);
}

/** Whether a shape is, say, a "small green letter". */
function fits(shape: Line, description: string): boolean {
  return description.split(" ").every((word) => {
    if (word === "small" || word === "large")
      return boxOf(shape).height > 15 === (word === "large");
    if (word === "shape") return shape.states.shape !== "text";
    return ["item", kindOf(shape), shape.name].includes(word) || isColour(shape, word);
  });
}

export const SHAPES: Record<string, Solver> = {
  async "click-shape"(agent, task) {
    const [description] = groups(task, /Click on an? (.*)/);
    await agent.click(pick(await readShapes(agent), (shape) => fits(shape, description)));
  },

  async "count-shape"(agent, task) {
    const [description] = groups(task, /How many (.*)s are there/);
    const found = (await readShapes(agent)).filter((shape) => fits(shape, description));
    await agent.click(({ role, name }) => role === "button" && name === String(found.length));
  },

  async "identify-shape"(agent) {
    const kind = kindOf((await readShapes(agent))[0]).replace("digit", "number");
    await agent.click(({ role, name }) => role === "button" && name.toLowerCase() === kind);
  },

  async "ascending-numbers"(agent) {
    // The numbers turn into blank squares at the first click.
    const numbers = (await readShapes(agent)).sort((a, b) => Number(a.name) - Number(b.name));
    for (const { x, y } of numbers.map(boxOf)) {
      const distance = (shape: Line) => Math.hypot(boxOf(shape).x - x, boxOf(shape).y - y);
      await agent.click((await readShapes(agent)).sort((a, b) => distance(a) - distance(b))[0]);
    }
  },

  async "grid-coordinate"(agent, task) {
    const [x, y] = groups(task, /\((-?\d),(-?\d)\)/).map(Number);
    const dots = (await readShapes(agent)).filter(({ states }) => states.shape === "circle");
    dots.sort((a, b) => boxOf(a).x - boxOf(b).x || boxOf(a).y - boxOf(b).y);
    await agent.click(dots[(x + 2) * 5 + (2 - y)]);
  },

  async "click-color"(agent, task) {
    const [name] = /the (\w+) colored/.exec(task)?.slice(1) ?? [];
    const swatches = await readSwatches(agent);
    // Where the task shows the colour, its sample comes first.
    const sample = name ? undefined : swatches.shift();
    const isWanted = (line: Line) =>
      sample ? line.states.color === sample.states.color : isColour(line, name);
    await agent.click(pick(swatches, isWanted));
  },

  async "click-shades"(agent, task) {
    const wanted = ["red", "green", "blue"].indexOf(groups(task, /shades of (\w+)/)[0]);
    for (const swatch of await readSwatches(agent)) {
      const channels = channelsOf(swatch);
      if (channels[wanted] === Math.max(...channels)) await agent.click(swatch);
    }
    await agent.submit();
  },

  async "use-colorwheel-2"(agent) {
    const channels = channelsOf((await readSwatches(agent))[0]);
    await agent.fill(
      /- textbox/,
      channels.map((value) => value.toString(16).padStart(2, "0")).join(""),
    );
    // The picker covers the button until something else is clicked.
    await agent.click(pick(await agent.read({ query: "following color" }), /following color/));
    await agent.submit();
  },

  async "visual-addition"(agent) {
    await agent.answer((await readSwatches(agent)).length);
  },
};
