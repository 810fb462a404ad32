import { fetchCode } from "../element/fetch-code.js";

/** Fetched by the first chat that mounts, so that a page with only hooks never loads it. */
export async function loadElement(): Promise<void> {
  const { defineAgentElement } = await fetchCode(() => import("../element/define.js"));
  defineAgentElement();
}
