// What every turn needs: requests, the turn's loop and the running of a call. A page fetches it
// when it first has a conversation to show or a message to send.
export { Journal } from "../calls/journal.js";
export {
  deleteConversation,
  fetchTurns,
  listConversations,
} from "../session/conversation-requests.js";
export { followConversation, mergeTurns } from "../session/follow-conversation.js";
export { toCallPart } from "../turn/call-part.js";
export { driveTurn } from "../turn/drive-turn.js";
export { fromServer } from "../turn/receive.js";
export { stopAtSignOut } from "../turn/send-stop.js";
export { recheckTurn, watchToEnd } from "../turn/watch-turn.js";
