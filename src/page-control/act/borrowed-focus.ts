// There is one focus, and the agent takes it to click and type. It can't go back after each call,
// since a menu would close and the next key needs it. So it goes back when the user needs it.
import { isTextField } from "../input/edit-text.js";
import { focusedIn } from "../input/focus.js";
import { isOurs } from "../read/off-limits.js";
import { isSecret } from "../read/secrets.js";
import { closest } from "./elements.js";
import { findScopes, windowsOf } from "./scopes.js";

const POPUP = "dialog, [popover], [role$=dialog], [role=menu], [role=listbox]";

/** The chat's field from which the agent has taken the focus, until that is given back. */
let loan: { field: HTMLElement; ended: AbortController } | undefined;

/**
 * For just before an action. If the user is writing in the chat, their next key goes there, and
 * neither into the page's field nor, as a space, onto the button that the agent has just clicked.
 */
export function borrowFocus(): void {
  const field = focusedIn(document);
  if (!field || !isOurs(field) || !isTextField(field)) return;
  endLoan();
  loan = { field, ended: new AbortController() };
  const options = { capture: true, signal: loan.ended.signal };
  for (const view of windowsOf(findScopes())) {
    view.addEventListener("keydown", onKeyDown, options);
    view.addEventListener("pointerdown", onPointerDown, options);
  }
}

/** For the end of a turn. A dialog or menu that the agent has left open keeps the focus. */
export function returnFocus(): void {
  const focused = focusedIn(document);
  if (!focused || !closest(focused, POPUP)) focusChatField();
  endLoan();
}

function onKeyDown(event: KeyboardEvent): void {
  if (!event.isTrusted || event.key === "Escape") return;
  // With Tab, the user takes the focus where they want it.
  if (event.key === "Tab") endLoan();
  if (!focusChatField()) return;
  event.stopPropagation();
  // A modal menu or dialog holds on to the focus. Better to lose a key than to press its button.
  const isTyping =
    (event.key.length === 1 && !event.ctrlKey && !event.metaKey) || event.key === "Enter";
  if (isTyping && focusedIn(document) !== loan?.field) event.preventDefault();
}

/** The user has put the focus where they want it. */
function onPointerDown(event: PointerEvent): void {
  if (event.isTrusted && !isOurs(event.target as Element)) endLoan();
}

/** Says whether it tried to. The page may refuse to give the focus up. */
function focusChatField(): boolean {
  const focused = focusedIn(document);
  // A password that is typed where the caret shows must never land in the chat.
  if (!loan || (focused && (isOurs(focused) || isSecret(focused)))) return false;
  loan.field.focus({ preventScroll: true });
  return true;
}

function endLoan(): void {
  loan?.ended.abort();
  loan = undefined;
}
