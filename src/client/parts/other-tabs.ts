// For a turn that this page didn't begin: one that the tab's last page left, or another tab's.

export { awaitUser, resumeParked } from "../session/resume-parked.js";
export { awaitEnding, continueHere, followTurn, watchConceded } from "../session/turn-elsewhere.js";
export { inheritTurn } from "../tab/inherit-turn.js";
export { watchTurn } from "../turn/watch-turn.js";
