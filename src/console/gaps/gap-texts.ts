import type { GapKind } from "../../protocol/console.js";
import type { IconName } from "../parts/icons.js";

export interface GapTexts {
  title: string;
  icon: IconName;
  /** What it means, and what to do about it. */
  about: string;
  none: string;
}

export const GAP_TEXTS: Record<GapKind, GapTexts> = {
  "unknown-function": {
    title: "Missing functions",
    icon: "braces",
    about: "The model called these, and the page didn't have them.",
    none: "The model called only functions that exist.",
  },
  "fruitless-search": {
    title: "Searches that led nowhere",
    icon: "search",
    about: "The model looked for a function, and then called none.",
    none: "No search ended without a call.",
  },
  "page-control": {
    title: "Done through the page",
    icon: "pointer",
    about: "The model read or worked the page. A function would be quicker and surer.",
    none: "No turn fell back on page control.",
  },
  "thumbs-down": {
    title: "Thumbs down",
    icon: "thumbDown",
    about: "Users rated these answers as bad.",
    none: "Nobody gave a thumbs down.",
  },
};
