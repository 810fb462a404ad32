export { letOtherTurnsFinish } from "../calls/let-other-turns-finish.js";
export { openRoute } from "../page/open-route.js";
