// All that talks to the server or runs a call. A page fetches it as one piece, when it first has a
// conversation to show, a message to send or a function to call.
export { invokeAlone } from "./calls/invoke.js";
export { Journal } from "./calls/journal.js";
export { runDetached } from "./calls/run-detached.js";
export {
  deleteConversation,
  fetchTurns,
  listConversations,
} from "./session/conversation-requests.js";
export { followConversation, mergeTurns } from "./session/follow-conversation.js";
export { toCallPart } from "./turn/call-part.js";
export { interruptScripts } from "./turn/call-transitions.js";
export { driveTurn } from "./turn/drive-turn.js";
export { fromServer } from "./turn/receive.js";
export { stopAtSignOut } from "./turn/send-stop.js";
export { recheckTurn, watchToEnd } from "./turn/watch-turn.js";
