export { invokeAlone } from "./invoke.js";
export { runStep } from "./run-step.js";
