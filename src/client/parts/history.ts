// Listing, opening, renaming and deleting conversations, and rating an answer.
export { getMessages, listConversations, openConversation } from "../session/history.js";
export {
  deleteConversation,
  renameConversation,
  sendFeedback,
} from "../session/message-requests.js";
