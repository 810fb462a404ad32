import type { CallView } from "../functions/call-view.js";

type Render = (call: CallView) => unknown;

export interface Card {
  call: CallView;
  /** The app's `render`, which gives a React or Vue node. */
  draw: Render;
  /** What the element shows, and the framework renders into. One for the life of the call. */
  container: HTMLElement;
}

/** Connects the element, which takes DOM nodes, with `render` functions that give virtual ones. */
export class Cards {
  readonly #cards = new Map<string, Card>();
  readonly #draws = new WeakMap<Render, Render>();
  #onChange: ((cards: Card[]) => void) | undefined;

  /** The `render` to register in place of the app's. */
  renderer(draw: Render): Render {
    const render = (call: CallView): HTMLElement | undefined => {
      const known = this.#cards.get(call.invocationId);
      const content = this.#onChange && draw(call);
      if (!content) {
        if (this.#cards.delete(call.invocationId)) this.redraw();
        return undefined;
      }
      const container = known?.container ?? document.createElement("div");
      this.#cards.set(call.invocationId, { call, draw, container });
      this.redraw();
      return container;
    };
    this.#draws.set(render, (call) => (call.status === "streaming" ? undefined : draw(call)));
    return render;
  }

  /** The app's own `render` behind a registered one. It draws nothing for half-written arguments. */
  drawOf(render: Render | undefined): Render | undefined {
    return render && this.#draws.get(render);
  }

  redraw(): void {
    this.#onChange?.([...this.#cards.values()]);
  }

  /** Reports the cards that `element` shows, until the returned function is called. */
  watch(element: HTMLElement, onChange: (cards: Card[]) => void): () => void {
    const prune = (): void => {
      for (const [id, { container }] of this.#cards)
        if (!element.contains(container)) this.#cards.delete(id);
      this.redraw();
    };
    const observer = new MutationObserver(prune);
    observer.observe(element, { childList: true });
    this.#onChange = onChange;
    prune();
    return () => {
      observer.disconnect();
      if (this.#onChange === onChange) this.#onChange = undefined;
    };
  }
}
