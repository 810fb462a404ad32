import { html, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import type { CallView } from "../../functions/call-view.js";
import type { Chat } from "../chat.js";

/** Marks the holders among the element's children. */
const HOLDER = "data-pagehand-card";

type Renderer = (call: CallView) => unknown;

interface Card {
  call: CallView;
  renderer: Renderer;
  /** In the element's light DOM, where the app's own CSS applies. Missing for a standard card. */
  holder?: HTMLElement;
}

/** The cards that functions draw for themselves with `render`. */
export class AppCards {
  /** Changes when a call gains or loses its card. */
  version = 0;
  #cards = new Map<string, Card>();

  /** Draws the cards of the calls that changed, and removes those that are no longer shown. */
  draw(messages: readonly Message[], { host, binding }: Chat): void {
    const previous = this.#cards;
    this.#cards = new Map();
    for (const part of messages.flatMap(({ parts }) => parts)) {
      // An app's `render` is written for whole arguments.
      if (part.type !== "call" || part.call.status === "streaming") continue;
      const { call } = part;
      const drawn = previous.get(call.invocationId);
      // A morph of the page may have turned the holder into one of the page's own elements.
      const known = drawn?.holder?.hasAttribute(HOLDER) === false ? undefined : drawn;
      // A card outlives its function, which a change of route may unregister.
      const renderer = binding.current?.getRenderer(call.functionName) ?? drawn?.renderer;
      if (!renderer) continue;
      const isCurrent = known?.call === call && known.renderer === renderer;
      const card = isCurrent ? known : this.#drawCard(call, renderer, known?.holder);
      if (card.holder && card.holder.parentNode !== host) host.append(card.holder);
      if (card.holder && !known?.holder) this.version++;
      this.#cards.set(call.invocationId, card);
    }
    // This also removes the dead copies in a page that Turbo has restored from its cache.
    const shown = new Set([...this.#cards.values()].map(({ holder }) => holder));
    for (const holder of host.querySelectorAll<HTMLElement>(`:scope > [${HOLDER}]`)) {
      if (shown.has(holder)) continue;
      holder.remove();
      this.version++;
    }
  }

  content(invocationId: string): TemplateResult | undefined {
    const holder = this.#cards.get(invocationId)?.holder;
    return holder && html`<slot name=${holder.slot}></slot>`;
  }

  #drawCard(
    call: CallView,
    renderer: Renderer,
    holder: HTMLElement = document.createElement("div"),
  ): Card {
    try {
      const content = renderer(call);
      if (!(content instanceof Node) && (typeof content !== "string" || !content))
        return { call, renderer };
      holder.toggleAttribute(HOLDER, true);
      holder.slot = `call-${call.invocationId}`;
      // Inserting a node again would cost it its focus, and reload its frames.
      if (holder.firstChild !== content) holder.replaceChildren(content);
      return { call, renderer, holder };
    } catch (error) {
      console.error(`Pagehand: render of "${call.functionName}" threw.`, error);
      return { call, renderer };
    }
  }
}
