// What a user does with messages and conversations that are already there.
export { getMessages, listConversations, openConversation } from "../session/history.js";
export {
  deleteConversation,
  renameConversation,
  sendFeedback,
} from "../session/message-requests.js";
export { editMessage, regenerate } from "../session/rewrite.js";
