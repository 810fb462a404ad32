/** The kinds of task that have no solver, by the reason. */
export const NOT_TRIED: Record<string, string[]> = {
  "Can't be done: a click or a stroke must be at a point, and actions take elements": [
    "bisect-angle",
    "circle-center",
    "draw-circle",
    "draw-line",
    "find-midpoint",
    "hot-cold",
    "right-angle",
  ],
  "Can't be done: what matters is in a canvas or a picture": ["count-sides", "number-checkboxes"],
  "Can't be done: the page changes faster than it can be read and acted on": [
    "button-delay",
    "chase-circle",
    "moving-items",
    "simon-says",
    "stock-market",
  ],
  "Can't be done: no action selects a part of a text": [
    "highlight-text",
    "highlight-text-2",
    "text-editor",
  ],
  "Can't be scored: the page never gives a reward": ["hover-shape"],
  "Not tried: it needs an understanding of language, or luck against an opponent": [
    "click-checkboxes-soft",
    "email-inbox-forward-nl",
    "email-inbox-forward-nl-turk",
    "email-inbox-nl-turk",
    "tic-tac-toe",
  ],
  "Not tried: no solver was written": [
    "click-pie",
    "click-pie-nodelay",
    "daily-calendar",
    "drag-cube",
    "use-colorwheel",
  ],
};
