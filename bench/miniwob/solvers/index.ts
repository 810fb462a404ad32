import type { Solver } from "../agent.js";
import { APPS } from "./apps.js";
import { CLICKING } from "./clicking.js";
import { DRAGGING } from "./dragging.js";
import { SHAPES } from "./shapes.js";
import { TYPING } from "./typing.js";
import { WIDGETS } from "./widgets.js";

/** By the name of the task's file. */
export const SOLVERS: Record<string, Solver> = {
  ...CLICKING,
  ...TYPING,
  ...WIDGETS,
  ...DRAGGING,
  ...SHAPES,
  ...APPS,
};
