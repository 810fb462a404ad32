// Checks what a user writes about a conversation, whichever protocol brings it.
import { countCharacters, wellFormed } from "../../base/text.js";
import { COMMENT_CHARACTERS, TITLE_CHARACTERS } from "../../protocol/message-actions.js";
import { refused } from "../base/errors.js";

/** A blank comment is no comment. */
export function checkComment(comment = ""): string | undefined {
  return withinLimit("comment", comment.trim(), COMMENT_CHARACTERS) || undefined;
}

/** A title is one line. One of megabytes is refused as it is, since tidying it would be slow. */
export function checkTitle(title: string): string {
  const isFarTooLong = title.length > 100 * TITLE_CHARACTERS;
  const line = isFarTooLong ? title : title.replace(/[\s\p{Control}]+/gu, " ").trim();
  if (!line) throw refused("empty_title", "The title is empty.");
  return withinLimit("title", line, TITLE_CHARACTERS);
}

function withinLimit(what: "comment" | "title", text: string, limit: number): string {
  const length = countCharacters(text);
  if (length <= limit) return wellFormed(text);
  const message = `The ${what} has ${length} characters, and the limit is ${limit}. Please shorten it.`;
  throw refused(`${what}_too_long`, message);
}
