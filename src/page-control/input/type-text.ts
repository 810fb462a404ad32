import { deleteText, insertText, isTextField, selectAll } from "./edit-text.js";
import { fireChange } from "./events.js";
import { strike } from "./key-events.js";
import { keystroke } from "./key-names.js";

/** A longer text goes in at once, as if pasted. Each key makes the page draw itself again. */
const MOST_KEYS = 200;

/** Replaces the text of a field or an editable element that has the focus, key by key. */
export async function typeText(element: Element, text: string): Promise<void> {
  const isField = isTextField(element);
  selectAll(element);
  if (isField ? element.value : element.textContent)
    strike(element, keystroke("Backspace"), () => deleteText(element, "Backward"));

  const lines = text.replace(/\r\n?/g, "\n");
  const typed = element.localName === "input" ? lines.replaceAll("\n", " ") : lines;
  const pieces = typed.length > MOST_KEYS ? typed.split(/(\n)/).filter(Boolean) : [...typed];
  for (const piece of pieces) {
    // Vue and others draw in a microtask, and a mask must have done so before the next key.
    await Promise.resolve();
    // Enter would send the message in many an editor, so a line break comes without its key.
    const hasKey = piece !== "\n" && typed.length <= MOST_KEYS;
    if (hasKey) strike(element, keystroke(piece), () => insertText(element, piece));
    else insertText(element, piece);
  }
  if (isField) fireChange(element);
}
