import { launcherEnglish } from "./launcher-english.js";

/** The texts that can show while the panel has no conversation, history or file to draw. */
export const panelEnglish = {
  ...launcherEnglish,
  close: "Close",
  newChat: "New chat",
  history: "History",
  historyWorking: "History: another chat is working",
  historyApproval: "History: another chat needs approval",
  back: "Back to the chat",
  welcome: "How can I help?",
  message: "Message",
  placeholder: "Ask, or say what to do…",
  answerPlaceholder: "Type your answer…",
  attach: "Attach files",
  dropFiles: "Drop files to attach them",
  send: "Send",
  stop: "Stop",
  offline: "Connection lost. Reconnecting…",
};
