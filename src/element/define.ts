import { AgentElement } from "./agent-element.js";

/** Defines `<rtc-agent>`. It does nothing on a server, or if the tag is already defined. */
export function defineAgentElement(defaultServerUrl = "/"): void {
  if (!globalThis.document || customElements.get("rtc-agent")) return;
  customElements.define(
    "rtc-agent",
    class extends AgentElement {
      static override readonly defaultServerUrl = defaultServerUrl;
    },
  );
}
