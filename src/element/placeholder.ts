import { html, type TemplateResult } from "lit";
import type { View } from "./chat-part.js";
import { icon } from "./icons.js";
import type { Layer } from "./page/layer.js";

export type PartName = "conversation" | "asking" | "history";

/** The parts of the chat that are fetched on first use. */
export interface Parts {
  state(name: PartName): "loading" | "ready" | "failed" | undefined;
  load(name: PartName): void;
}

/** What the element gives its frame and its panel, besides the view. */
export interface Frame {
  parts: Parts;
  layer: Layer;
  welcome: string | undefined;
  suggestions: readonly string[];
}

/** Fetches a part, and gives what to show in its place. Undefined once the part is ready. */
export function placeholder(name: PartName, view: View, parts: Parts): TemplateResult | undefined {
  const state = parts.state(name);
  if (state === "ready") return undefined;
  if (state === "failed")
    return html`<div class="center" role="alert">${view.t("loadFailed")}</div>`;
  parts.load(name);
  return loading(view);
}

export function loading({ t }: View): TemplateResult {
  return html`<div class="center">${icon("spinner")}${t("loading")}</div>`;
}
