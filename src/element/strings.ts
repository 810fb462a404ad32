const english = {
  title: "Assistant",
  open: "Open {title}",
  close: "Close",
  newChat: "New chat",
  history: "History",
  back: "Back to the chat",
  conversation: "Conversation",
  welcome: "How can I help?",
  message: "Message",
  placeholder: "Ask, or say what to do…",
  send: "Send",
  stop: "Stop",
  retry: "Try again",
  loading: "Loading…",
  working: "Working…",
  queued: "Queued",
  stopped: "Stopped",
  offline: "Connection lost. Reconnecting…",
  failed: "That didn't work",
  notSent: "Your message wasn't sent",
  loadFailed: "The chat couldn't load. Reload the page to try again.",
  you: "You",
  earlier: "Show earlier messages",
  latest: "Go to the latest message",
  copy: "Copy",
  copied: "Copied",
  image: "Image",
  pending: "Waiting",
  "awaiting-approval": "Needs approval",
  running: "Running",
  success: "Done",
  error: "Failed",
  cancelled: "Cancelled",
  declined: "Declined",
  unknown: "Interrupted",
  unknownHint: "This was interrupted and may have taken effect. Check before you try again.",
  script: "Script",
  search_docs: "Look for an action",
  read_docs: "Read the guide",
  calls: "Actions: {count}",
  moreCalls: "{count} more",
  function: "Function",
  arguments: "Details",
  result: "Result",
  logs: "Output",
  approval: "Approval needed",
  approvalCount: "1 of {count}",
  question: "Allow “{name}”?",
  approve: "Approve",
  decline: "Decline",
  forScript: "Also for the rest of these in this script",
  noHistory: "No conversations yet",
  moreHistory: "Show more",
  delete: "Delete",
  deleteNamed: "Delete “{title}”",
  confirmDelete: "Delete “{title}”?",
  cancel: "Cancel",
};

/** Every text of the element. A word in braces is filled in. */
export type Strings = Record<keyof typeof english, string>;

export type Translate = (key: keyof Strings, values?: Record<string, string | number>) => string;

/** English, and Chinese once a page has asked for it. */
export class Languages {
  readonly #onLoad: () => void;
  #chinese: Strings | undefined;
  #loading: Promise<void> | undefined;

  constructor(onLoad: () => void) {
    this.#onLoad = onLoad;
  }

  /** Undefined while the language loads, so that English doesn't flash by. */
  translator(language: string, overrides: Partial<Strings> | undefined): Translate | undefined {
    const strings = /^zh\b/i.test(language) ? this.#chinese : english;
    if (!strings) {
      this.#loading ??= this.#loadChinese();
      return undefined;
    }
    return (key, values) =>
      (overrides?.[key] ?? strings[key]).replace(/{(\w+)}/g, (whole, name) =>
        String(values?.[name] ?? whole),
      );
  }

  async #loadChinese(): Promise<void> {
    const loaded = await import("./chinese.js").catch(console.error);
    this.#chinese = loaded?.chinese ?? english;
    this.#onLoad();
  }
}
