import type { ChatPart } from "../chat-part.js";
import { dropStyles } from "./styles.js";

/** Gives the panel the text and the styles that it shows while files are dragged over it. */
export function prepareDropHint(panel: ChatPart): void {
  if (!panel.isConnected) return;
  panel.adoptStyles([dropStyles]);
  panel.querySelector(".chat")?.setAttribute("data-drop-hint", panel.view.t("dropFiles"));
}
