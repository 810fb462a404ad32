// All that only a script needs. A page fetches it when the model first writes one.
export { fitOutcome } from "../../functions/fit-outcome.js";
export { countAllCalls } from "../../functions/script-report.js";
export { runScriptCall } from "../calls/run-script-call.js";
export { reportSoFar } from "../turn/script-outcome.js";
export { interruptScripts } from "../turn/script-transitions.js";
