import { AgentElement } from "./agent-element.js";
import { defineTag } from "./chat-part.js";
import { Composer } from "./panel/composer.js";
import { Panel } from "./panel/panel.js";

/** Defines `<rtc-agent>`. It does nothing on a server, or if the tag is already defined. */
export function defineAgentElement(defaultServerUrl = "/"): void {
  if (!globalThis.document) return;
  defineTag("pagehand-composer", Composer);
  defineTag("pagehand-panel", Panel);
  defineTag(
    "rtc-agent",
    class extends AgentElement {
      static override readonly defaultServerUrl = defaultServerUrl;
    },
  );
}
