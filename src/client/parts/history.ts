// Listing, opening, renaming and deleting conversations, and rating an answer.
export {
  deleteConversation,
  getMessages,
  listConversations,
  openConversation,
  renameConversation,
} from "../session/history.js";
export { sendFeedback } from "../session/send-feedback.js";
