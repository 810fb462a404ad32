import { html, type TemplateResult } from "lit/html.js";
import type { AgentClient } from "../../client/agent-client.js";
import type { Message } from "../../client/snapshot.js";
import type { CallView } from "../../protocol/call-view.js";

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
  readonly #host: HTMLElement;
  #cards = new Map<string, Card>();

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** Draws the cards of the calls that changed, and removes those that are no longer shown. */
  draw(messages: readonly Message[], client: AgentClient | undefined): void {
    const previous = this.#cards;
    this.#cards = new Map();
    for (const part of messages.flatMap(({ parts }) => parts)) {
      if (part.type !== "call") continue;
      const { call } = part;
      const known = previous.get(call.invocationId);
      // A card outlives its function, which a change of route may unregister.
      const renderer = client?.getRenderer(call.functionName) ?? known?.renderer;
      if (!renderer) continue;
      const isCurrent = known?.call === call && known.renderer === renderer;
      const card = isCurrent ? known : this.#drawCard(call, renderer, known?.holder);
      if (card.holder && card.holder.parentNode !== this.#host) this.#host.append(card.holder);
      if (card.holder && !known?.holder) this.version++;
      this.#cards.set(call.invocationId, card);
    }
    for (const [id, { holder }] of previous) {
      if (!holder || this.#cards.get(id)?.holder) continue;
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
