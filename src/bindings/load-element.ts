/** Fetched by the first chat that mounts, so that a page with only hooks never loads it. */
export async function loadElement(): Promise<void> {
  const { defineAgentElement } = await import("../element/define.js");
  defineAgentElement();
}
