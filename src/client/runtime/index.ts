// The lazier chunks import from here too, so that bundlers keep the runtime in one piece.
export { runCall } from "../../functions/run-call.js";
export { Journal } from "../calls/journal.js";
export { claimCall } from "./call-claim.js";
export { decide, invoke, invokeAlone, refusalOf, resultEvent } from "./invoke.js";
export { readEvents } from "./read-events.js";
export { TurnDriver } from "./turn-driver.js";
