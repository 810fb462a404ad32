export { claimCall } from "./call-claim.js";
export { decide, invoke, invokeAlone, refusalOf, resultEvent } from "./invoke.js";
export { Journal } from "./journal.js";
export { readEvents } from "./read-events.js";
export { runDetached } from "./run-detached.js";
export { TurnDriver } from "./turn-driver.js";
