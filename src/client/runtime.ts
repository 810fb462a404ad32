// What a page needs only once there is a turn or a call. It is fetched as one piece, on first use.
export { invokeAlone } from "./calls/invoke.js";
export { Journal } from "./calls/journal.js";
export { runDetached } from "./calls/run-detached.js";
export { interruptScripts } from "./turn/call-transitions.js";
export { driveTurn } from "./turn/drive-turn.js";
export { watchTurn } from "./turn/watch-turn.js";
