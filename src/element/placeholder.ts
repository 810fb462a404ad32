import { html, type TemplateResult } from "lit";
import type { View } from "./chat-part.js";
import { icon } from "./icons.js";
import type { PartName, Parts } from "./parts.js";

/** Fetches a part, and gives what to show in its place. Undefined once the part is ready. */
export function placeholder(name: PartName, view: View, parts: Parts): TemplateResult | undefined {
  const state = parts.state(name);
  if (state === "ready") return undefined;
  if (state === "failed") return loadFailed(view);
  parts.load(name);
  return loading(view);
}

export function loading({ t }: View): TemplateResult {
  return html`<div class="center">${icon("spinner")}${t("loading")}</div>`;
}

export function loadFailed({ t }: View): TemplateResult {
  return html`<div class="center" role="alert">${t("loadFailed")}</div>`;
}
