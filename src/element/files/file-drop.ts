import type { ChatPart } from "../chat-part.js";
import { loadFileParts } from "./load-file-parts.js";

/**
 * Takes the files that are dropped anywhere on `area`. The app's own drop zones don't get them too,
 * and dragged text is left to the browser.
 */
export function acceptDrops(area: ChatPart): void {
  const showTarget = (isOver: boolean): boolean => area.toggleAttribute("data-dropping", isOver);
  function take(event: DragEvent): DataTransfer | undefined {
    if (!event.dataTransfer?.types.includes("Files") || area.view.chat.host.noAttachments)
      return undefined;
    event.preventDefault();
    event.stopPropagation();
    return event.dataTransfer;
  }

  area.addEventListener("dragenter", async (event) => {
    if (take(event)) (await loadFileParts()).prepareDropHint(area);
  });
  area.addEventListener("dragover", (event) => showTarget(take(event) !== undefined));
  area.addEventListener("dragleave", (event) => {
    if (!area.contains(event.relatedTarget as Node | null)) showTarget(false);
  });
  area.addEventListener("drop", (event) => {
    showTarget(false);
    const files = take(event)?.files;
    if (files) area.view.chat.attach(files);
  });
}
