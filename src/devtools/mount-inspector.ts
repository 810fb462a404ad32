import { adoptStyles } from "lit";
import type { AgentClient } from "../client/agent-client.js";
import { fieldLayout } from "../form/styles.js";
import { frameStyles } from "./frame-styles.js";
import { Inspector } from "./inspector.js";
import { paneStyles } from "./pane-styles.js";
import { ignoreRepeatedPresses } from "./repeated-presses.js";

export interface InspectorOptions {
  /** With `false`, it starts as a button. By default it starts as the tab last left it, or open. */
  open?: boolean;
  /** By default, the system's. */
  theme?: "light" | "dark";
  /** Fills this element, in place of floating over the page. */
  container?: Element;
}

/** Shows the inspector, and returns a function that removes it. On a server it does nothing. */
export function mountInspector(client: AgentClient, options: InspectorOptions = {}): () => void {
  if (typeof client?.getCatalog !== "function")
    throw new TypeError("mountInspector takes an AgentClient, such as an element's `client`.");
  if (!globalThis.document) return () => {};

  const host = document.createElement("pagehand-inspector");
  const root = host.attachShadow({ mode: "open" });
  adoptStyles(root, [frameStyles, paneStyles, fieldLayout]);
  ignoreRepeatedPresses(root);
  host.toggleAttribute("inline", Boolean(options.container));
  if (options.theme) host.setAttribute("theme", options.theme);
  (options.container ?? document.body ?? document.documentElement).append(host);

  const inspector = new Inspector(client, root, {
    isInline: Boolean(options.container),
    open: options.open,
  });
  return () => {
    inspector.destroy();
    host.remove();
  };
}
