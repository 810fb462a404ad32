import { selfAndAncestors } from "../read/flat-tree.js";
import { FROM_PERSON, windowOf } from "./events.js";
import { blur, focus } from "./focus.js";
import { moveHoverStyles } from "./hover-styles.js";
import { replaceMethod } from "./replace-method.js";

/** A place on the page: the element on top there, and the point in that element's own frame. */
export interface Spot {
  element: Element;
  x: number;
  y: number;
}

const BUTTONS = { left: { button: 0, buttons: 1 }, right: { button: 2, buttons: 2 } };
const NO_BUTTON = { button: 0, buttons: 0 };
const POINTER = { pointerId: 1, pointerType: "mouse", isPrimary: true };

/** Where the agent's pointer rests. It stays there between calls, so that a hovered menu stays open. */
let resting: Spot | undefined;

export function moveTo(spot: Spot, state: MouseEventInit = NO_BUTTON): void {
  const last = resting;
  resting = spot;
  if (last?.element !== spot.element) {
    const from = last?.element.isConnected ? [...selfAndAncestors(last.element)] : [];
    const to = [...selfAndAncestors(spot.element)];
    const left = from.filter((element) => !to.includes(element));
    const entered = to.filter((element) => !from.includes(element)).reverse();
    moveHoverStyles(spot.element);
    cross(spot, ["out", "leave"], from[0], left, { ...state, relatedTarget: to[0] });
    cross(spot, ["over", "enter"], to[0], entered, { ...state, relatedTarget: from[0] });
  }
  const movement = { movementX: spot.x - (last ?? spot).x, movementY: spot.y - (last ?? spot).y };
  fireMouse(spot, "pointermove", { ...state, ...movement, button: -1 });
  fireMouse(spot, "mousemove", { ...state, ...movement });
}

function cross(
  spot: Spot,
  [bubbling, own]: [string, string],
  innermost: Element | undefined,
  crossed: Element[],
  init: MouseEventInit,
): void {
  const alone = { ...init, bubbles: false, cancelable: false, composed: false };
  for (const device of ["pointer", "mouse"]) {
    if (innermost) fireMouse({ ...spot, element: innermost }, device + bubbling, init);
    for (const element of crossed) fireMouse({ ...spot, element }, device + own, alone);
  }
}

/** A mouse button that is down. */
export class Press {
  /** False if the page has prevented the default action, which includes starting a native drag. */
  readonly isDefault: boolean;
  readonly #state: MouseEventInit;
  readonly #ended = new AbortController();
  /** A page that prevents `pointerdown` gets no mouse events until the button is up. */
  readonly #hasMouseEvents: boolean;
  #captor: Element | undefined;

  constructor(spot: Spot, button: keyof typeof BUTTONS = "left", count = 1) {
    this.#state = { ...BUTTONS[button], detail: count };
    this.#allowCapture(spot.element);
    this.#hasMouseEvents = fireMouse(spot, "pointerdown", this.#state);
    this.isDefault = !this.#hasMouseEvents || fireMouse(spot, "mousedown", this.#state);
    if (this.isDefault && this.#hasMouseEvents) focusFrom(spot.element);
  }

  moveTo(spot: Spot): void {
    moveTo(this.#captured(spot), { ...this.#state, detail: 0 });
  }

  release(spot: Spot): void {
    const state = { ...this.#state, buttons: 0 };
    const target = this.#captured(spot);
    fireMouse(target, "pointerup", state);
    if (this.#hasMouseEvents) fireMouse(target, "mouseup", state);
    if (this.#captor) fireMouse(target, "lostpointercapture", state);
    this.#ended.abort();
  }

  /** The browser does this when a native drag takes the pointer over. */
  cancel(spot: Spot): void {
    fireMouse(this.#captured(spot), "pointercancel", NO_BUTTON);
    this.#ended.abort();
  }

  #captured(spot: Spot): Spot {
    return this.#captor?.isConnected ? { ...spot, element: this.#captor } : spot;
  }

  /** The browser knows of no such pointer, and would refuse to let a slider capture it. */
  #allowCapture(element: Element): void {
    const { prototype } = windowOf(element).Element;
    const { signal } = this.#ended;
    const setCaptor = (captor: Element | undefined): void => {
      this.#captor = captor;
    };
    const isCaptor = (candidate: Element): boolean => this.#captor === candidate;
    function capture(this: Element): void {
      setCaptor(this);
    }
    function hasCapture(this: Element): boolean {
      return isCaptor(this);
    }
    replaceMethod(prototype, "setPointerCapture", signal, () => capture);
    replaceMethod(prototype, "hasPointerCapture", signal, () => hasCapture);
    replaceMethod(prototype, "releasePointerCapture", signal, () => () => setCaptor(undefined));
  }
}

export type ClickKind = "single" | "double" | "right";

export function click(spot: Spot, kind: ClickKind = "single"): void {
  moveTo(spot);
  if (kind === "right") {
    const press = new Press(spot, "right");
    fireMouse(spot, "contextmenu", BUTTONS.right);
    press.release(spot);
    return;
  }
  for (const detail of kind === "double" ? [1, 2] : [1]) {
    new Press(spot, "left", detail).release(spot);
    // For this one event the browser does the default action: it follows, submits or toggles.
    fireMouse(spot, "click", { detail });
  }
  if (kind === "double") fireMouse(spot, "dblclick", { detail: 2 });
}

/** A press gives the focus to the nearest element that can have it, or to none. */
function focusFrom(pressed: Element): void {
  const page = pressed.ownerDocument;
  const candidates = [...selfAndAncestors(pressed)].filter(
    (element) => element.ownerDocument === page && element !== page.body,
  );
  const hasFocus = candidates.some((element) => element.localName !== "label" && focus(element));
  if (!hasFocus) blur(page);
}

export function pointInit({ element, x, y }: Spot): MouseEventInit {
  return {
    ...FROM_PERSON,
    view: windowOf(element),
    clientX: x,
    clientY: y,
    screenX: x,
    screenY: y,
  };
}

function fireMouse(spot: Spot, type: string, init: MouseEventInit): boolean {
  const { MouseEvent, PointerEvent } = windowOf(spot.element);
  const all = { ...pointInit(spot), ...init };
  const isPointer = type.includes("pointer") || type === "click";
  const pressure = init.buttons ? 0.5 : 0;
  return spot.element.dispatchEvent(
    isPointer
      ? new PointerEvent(type, { ...all, ...POINTER, pressure })
      : new MouseEvent(type, all),
  );
}
