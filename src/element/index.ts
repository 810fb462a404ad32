import type { AgentElement } from "./agent-element.js";
import { defineAgentElement } from "./define.js";

export { z } from "zod";
export * from "../index.js";
export { AgentElement } from "./agent-element.js";
export type { Strings } from "./strings.js";

declare global {
  interface HTMLElementTagNameMap {
    "rtc-agent": AgentElement;
  }
}

// Zod tries `new Function` unless told not to, which a CSP reports. `z.config` would pull Zod into
// pages that don't use it, so this writes to the object that Zod reads its settings from.
if (globalThis.document) {
  const page = globalThis as { __zod_globalConfig?: { jitless?: boolean } };
  page.__zod_globalConfig ??= {};
  page.__zod_globalConfig.jitless ??= true;
}

defineAgentElement();
