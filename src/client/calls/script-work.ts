// All that only a script needs. A page fetches it when the model first writes one.
export { runScript } from "../../sandbox/run-script.js";
export { ScriptCalls } from "./script-calls.js";
