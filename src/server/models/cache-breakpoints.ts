/**
 * Applies `mark` to the messages up to which Claude should cache: the system prompt (which covers
 * the tools), the end of this request, and the end of the previous one. That last mark is needed
 * because Claude looks for a cached prompt only 20 blocks back from a mark, and a step can add more.
 */
export function markCacheBreakpoints<Message extends { role: string }>(
  messages: Message[],
  mark: (message: Message) => Message,
): Message[] {
  const previousEnd = messages.findLastIndex(({ role }) => role === "assistant") - 1;
  return messages.map((message, index) => {
    const isBreakpoint =
      message.role === "system" || index === previousEnd || index === messages.length - 1;
    return isBreakpoint ? mark(message) : message;
  });
}
