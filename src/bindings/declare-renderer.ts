import type { CallView } from "../functions/call-view.js";
import type { AgentScope, Declare } from "./agent-scope.js";

export interface DeclaredRenderer {
  name: string;
  render(call: CallView): unknown;
}

/** Registers again only for a new name. The cards are always drawn by the latest `render`. */
export function declareRenderer({ client, cards }: AgentScope): Declare<DeclaredRenderer> {
  let live: (DeclaredRenderer & { remove(): void }) | undefined;

  return (declared) => {
    if (declared && live?.name === declared.name) {
      live.render = declared.render;
      cards.redraw();
      return;
    }
    live?.remove();
    live = undefined;
    if (!declared) return;

    const render = cards.renderer((call) => next.render(call));
    const next = { ...declared, remove: client.registerRenderer(declared.name, render) };
    live = next;
  };
}
