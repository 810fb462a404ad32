// Calls from outside any turn: the app's own, the inspector's or a browser agent's.
export { invokeAlone } from "../calls/invoke-alone.js";
export { runDetached } from "../calls/run-detached.js";
