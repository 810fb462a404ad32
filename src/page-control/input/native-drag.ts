import { selfAndAncestors } from "../read/flat-tree.js";
import { windowOf } from "./events.js";
import { pointInit, type Spot } from "./mouse.js";

/** A drag of HTML's own drag and drop, as `draggable="true"` starts. */
export class NativeDrag {
  /** Whether the place under the pointer takes the drop. */
  isAccepted = false;
  readonly #source: Element;
  readonly #data: DataTransfer;
  #over: Element | undefined;

  /** Undefined if nothing there is draggable, or if the page refuses. */
  static start(spot: Spot): NativeDrag | undefined {
    const source = [...selfAndAncestors(spot.element)].find(
      (element) => (element as HTMLElement).draggable,
    );
    if (!source) return undefined;
    const drag = new NativeDrag(source);
    return drag.#fire({ ...spot, element: source }, "dragstart") ? drag : undefined;
  }

  private constructor(source: Element) {
    this.#source = source;
    this.#data = new (windowOf(source).DataTransfer)();
    // Outside a real drag the browser ignores what is written to these two.
    for (const [name, value] of Object.entries({ effectAllowed: "all", dropEffect: "move" }))
      Object.defineProperty(this.#data, name, { value, writable: true });
  }

  moveTo(spot: Spot): void {
    const left = this.#over;
    this.#over = spot.element;
    this.#fire({ ...spot, element: this.#source }, "drag");
    if (left !== spot.element) {
      this.#fire(spot, "dragenter", left);
      if (left) this.#fire({ ...spot, element: left }, "dragleave", spot.element);
    }
    // A place accepts a drop by preventing this event's default action.
    this.isAccepted = !this.#fire(spot, "dragover");
  }

  release(spot: Spot): void {
    if (!this.isAccepted) {
      this.cancel(spot);
      return;
    }
    this.#fire(spot, "drop");
    this.#fire({ ...spot, element: this.#source }, "dragend");
  }

  cancel(spot: Spot): void {
    this.#data.dropEffect = "none";
    if (this.#over) this.#fire({ ...spot, element: this.#over }, "dragleave");
    this.#fire({ ...spot, element: this.#source }, "dragend");
  }

  #fire(spot: Spot, type: string, relatedTarget?: Element): boolean {
    const event = new (windowOf(spot.element).DragEvent)(type, {
      ...pointInit(spot),
      relatedTarget,
    });
    // WebKit's constructor drops this member.
    Object.defineProperty(event, "dataTransfer", { value: this.#data });
    return spot.element.dispatchEvent(event);
  }
}
