import { isOffLimits } from "../read/off-limits.js";

/** A page that changes all the time is looked through no more often than this. */
const LOOK_MS = 100;

const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

/** Follows the `<form toolname>`s of the document and its open shadow roots. */
export class FormFinder {
  readonly #observer = new MutationObserver(() => this.#onChange());
  readonly #onFound: (forms: HTMLFormElement[]) => void;
  #resting: ReturnType<typeof setTimeout> | undefined;
  #hasMissedChange = false;

  /** `onFound` gets all the forms, whenever any of them may have changed. */
  constructor(onFound: (forms: HTMLFormElement[]) => void) {
    this.#onFound = onFound;
  }

  look(): void {
    // Anew each time, so that the roots that have left the page are let go.
    this.#observer.disconnect();
    this.#onFound(this.#formsIn(document));
  }

  stop(): void {
    this.#observer.disconnect();
    clearTimeout(this.#resting);
  }

  #onChange(): void {
    this.#hasMissedChange = this.#resting !== undefined;
    if (this.#hasMissedChange) return;
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      if (this.#hasMissedChange) this.#onChange();
    }, LOOK_MS);
    this.look();
  }

  #formsIn(root: Document | ShadowRoot): HTMLFormElement[] {
    this.#observer.observe(root, CHANGES);
    const found = [...root.querySelectorAll<HTMLFormElement>("form[toolname]")];
    const forms = found.filter((form) => !isOffLimits(form));
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const { shadowRoot } = walker.currentNode as Element;
      if (shadowRoot instanceof ShadowRoot && !isOffLimits(shadowRoot.host))
        forms.push(...this.#formsIn(shadowRoot));
    }
    return forms;
  }
}
