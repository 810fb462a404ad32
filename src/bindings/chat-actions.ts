import type { AgentClient } from "../client/agent-client.js";

type SameName =
  | "sendMessage"
  | "stop"
  | "retry"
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
    retry: () => unattended(client.retry()),
    continueHere: () => unattended(client.continueHere()),
    stop: () => client.stop(),
    approve: (...args) => client.approveFunction(...args),
    reject: (...args) => client.rejectFunction(...args),
    newConversation: () => client.newConversation(),
    openConversation: (id) => client.openConversation(id),
    getConversations: (page) => client.getConversations(page),
    deleteConversation: (id) => client.deleteConversation(id),
    reset: () => client.reset(),
  };
}

/** A failed turn shows as `error`, so an event handler needn't catch it. Awaiting it still throws. */
function unattended<Value>(turn: Promise<Value>): Promise<Value> {
  turn.catch(() => {});
  return turn;
}
