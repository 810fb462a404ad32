import type { TemplateResult } from "lit";
import { type IconName as ChatIconName, icon as chatIcon } from "../../element/all-icons.js";
import { pathIcon } from "../../element/icons.js";

const PATHS = {
  chart: "M5 20v-7M12 20V4M19 20V9",
  speech: "M7 4h10a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3H9l-5 4V7a3 3 0 0 1 3-3Z",
  braces: "M9 4C5 4 8 11 4 12c4 1 1 8 5 8M15 4c4 0 1 7 5 8-4 1-1 8-5 8",
  bulb: "M9.5 21h5M9 17.5c0-3.5-3.5-4-3.5-8a6.5 6.5 0 0 1 13 0c0 4-3.5 4.5-3.5 8Z",
  search: "m16 16 4.5 4.5M11 4a7 7 0 1 0 .01 0",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  refresh: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  lock: "M8 11V8a4 4 0 0 1 8 0v3M6 11h12v9H6Z",
  pointer: "m5 4 15 6.5-6.5 3-3 6.5Z",
  flask: "M9 3h6M10 3v6L4.5 19a1.3 1.3 0 0 0 1.2 2h12.6a1.3 1.3 0 0 0 1.2-2L14 9V3M7 15h10",
  thumbUp:
    "M8 11v9H4v-9ZM8 11l4-7c2 0 2.5 1.5 2 3l-.5 3H19c1 0 1.7 1 1.4 2l-1.8 6.5c-.2 1-1 1.5-2 1.5H8",
  thumbDown:
    "M8 13V4H4v9ZM8 13l4 7c2 0 2.5-1.5 2-3l-.5-3H19c1 0 1.7-1 1.4-2l-1.8-6.5c-.2-1-1-1.5-2-1.5H8",
};

export type IconName = keyof typeof PATHS | ChatIconName;

/** One of the console's icons, or of the chat's. */
export function icon(name: IconName): TemplateResult {
  return isOwn(name) ? pathIcon(name, PATHS[name]) : chatIcon(name);
}

function isOwn(name: IconName): name is keyof typeof PATHS {
  return name in PATHS;
}
