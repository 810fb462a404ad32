import type { Chat } from "../chat.js";

/** For each chat, the ids of the refused messages that have been put back in its composer. */
const returned = new WeakMap<Chat, Set<string>>();

/**
 * Puts a message that the server never took back in the composer. Any other may have had effects.
 * An edit stays out, since from the composer it would be added and replace nothing.
 */
export function returnRefusedMessages(chat: Chat): void {
  const { messages } = chat.binding.snapshot;
  const refused = messages.filter(
    (message, index) =>
      message.unsent && !message.replaces && messages[index + 1]?.status === "ERROR",
  );
  const newlyRefused = refused.filter(({ id }) => !returned.get(chat)?.has(id));
  returned.set(chat, new Set(refused.map(({ id }) => id)));

  const files = newlyRefused.flatMap(({ parts }) => parts.filter((part) => part.type === "file"));
  if (files.length > 0) chat.binding.current?.attach(files);
  const texts = newlyRefused
    .filter(({ content }) => !chat.draft.startsWith(content))
    .map(({ content }) => content);
  if (texts.length > 0) chat.draft = [...texts, chat.draft].join("\n\n").trim();
}
