// What a user does to messages and conversations that are already there.
export { editMessage } from "../session/edit-message.js";
export {
  deleteConversation,
  renameConversation,
  sendFeedback,
} from "../session/message-requests.js";
