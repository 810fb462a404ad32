import { windowOf } from "../input/events.js";
/** Where a frame's content begins, in the document that holds the frame. */
export function frameOrigin(frame: Element): { x: number; y: number } {
  const { x, y } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + frame.clientLeft + Number.parseFloat(paddingLeft),
    y: y + frame.clientTop + Number.parseFloat(paddingTop),
  };
}

/** An element's box on the screen, also if it is in a frame. */
export function screenBoxOf(element: Element): DOMRect {
  const box = DOMRect.fromRect(element.getBoundingClientRect());
  for (
    let view: Window = windowOf(element);
    view !== window && view.frameElement;
    view = view.parent
  ) {
    const origin = frameOrigin(view.frameElement);
    box.x += origin.x;
    box.y += origin.y;
  }
  return box;
}
