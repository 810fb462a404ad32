import { describe } from "../act/elements.js";
import { bringIntoView, checkUsable } from "../act/reach.js";
import { resolveRef } from "../read/refs.js";
import { closeChatOver } from "./chat-aside.js";
import { Pointer } from "./pointer.js";

export interface PointArguments {
  ref: string;
  note?: string;
}

let showing: AbortController | undefined;

/** Takes away what `pointAt` shows. */
export function stopPointing(): void {
  showing?.abort();
}

/** Marks an element until the user presses somewhere, or something else is marked. */
export function pointAt({ ref, note }: PointArguments, root: Element): string {
  const element = resolveRef(ref, root);
  checkUsable(element, { mayBeDisabled: true });
  const { width, height } = element.getBoundingClientRect();
  if (width + height === 0)
    throw new Error(`${describe(element)} takes no room on the screen. Point at what it is in.`);
  stopPointing();
  showing = new AbortController();
  const { signal } = showing;
  bringIntoView(element);
  closeChatOver(element);
  new Pointer(signal, { button: "close", note, onPress: stopPointing }).show(element);
  for (const view of new Set([window, element.ownerDocument.defaultView]))
    view?.addEventListener("click", stopPointing, { signal, capture: true });
  return `The user is being shown ${describe(element)}.`;
}
