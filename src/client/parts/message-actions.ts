// What a user does to messages that are already there. A page fetches this with the first of them.
export { renameConversation, sendFeedback } from "../session/message-requests.js";
