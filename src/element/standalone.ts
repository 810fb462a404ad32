import { defineAgentElement } from "./define.js";

export * from "../index.js";
export { AgentElement } from "./agent-element.js";

defineAgentElement(new URL(".", import.meta.url).href);
