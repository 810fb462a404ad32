import type { AgentClient } from "../client/agent-client.js";

type SameName =
  | "sendMessage"
  | "attach"
  | "removeAttachment"
  | "getAttachment"
  | "answerQuestion"
  | "stop"
  | "retry"
  | "undo"
  | "regenerate"
  | "editMessage"
  | "sendFeedback"
  | "renameConversation"
  | "continueHere"
  | "newConversation"
  | "openConversation"
  | "getConversations"
  | "deleteConversation"
  | "reset";

export interface ChatActions extends Pick<AgentClient, SameName> {
  approve: AgentClient["approveFunction"];
  reject: AgentClient["rejectFunction"];
}

export function chatActions(client: AgentClient): ChatActions {
  return {
    sendMessage: (text, options) => unattended(client.sendMessage(text, options)),
    attach: (files) => client.attach(files),
    removeAttachment: (id) => client.removeAttachment(id),
    getAttachment: (id) => client.getAttachment(id),
    retry: () => unattended(client.retry()),
    regenerate: () => unattended(client.regenerate()),
    editMessage: (messageId, text) => unattended(client.editMessage(messageId, text)),
    sendFeedback: (messageId, feedback) => client.sendFeedback(messageId, feedback),
    continueHere: () => unattended(client.continueHere()),
    undo: (...args) => client.undo(...args),
    stop: () => client.stop(),
    approve: (...args) => client.approveFunction(...args),
    reject: (...args) => client.rejectFunction(...args),
    answerQuestion: (invocationId, answer) => client.answerQuestion(invocationId, answer),
    newConversation: () => client.newConversation(),
    openConversation: (id) => client.openConversation(id),
    getConversations: (page) => client.getConversations(page),
    renameConversation: (id, title) => client.renameConversation(id, title),
    deleteConversation: (id) => client.deleteConversation(id),
    reset: () => client.reset(),
  };
}

/** A failed turn shows as `error`, so an event handler needn't catch it. Awaiting it still throws. */
function unattended<Value>(turn: Promise<Value>): Promise<Value> {
  turn.catch(() => {});
  return turn;
}
