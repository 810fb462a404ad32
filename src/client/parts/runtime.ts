// What every turn needs: requests, the turn's loop and the running of a call. A page fetches it
// when it first has a conversation to show or a message to send.
export { Journal } from "../calls/journal.js";
export { followConversation } from "../session/follow-conversation.js";
export {
  afterNews,
  afterVisibilityChange,
  getBackInStep,
  recheck,
  stopWaitingElsewhere,
  withoutReplaced,
} from "../session/keep-in-step.js";
export { loseUser } from "../session/lose-user.js";
export { editMessage, regenerate, retry } from "../session/try-again.js";
export { answerDetails } from "../turn/answer-details.js";
export { driveTurn } from "../turn/drive-turn.js";
export { stopAtSignOut } from "../turn/send-stop.js";
