// A conversation outlives a page, and its old refs with it. So the numbers go on counting through
// page loads, other tabs and returns from the back/forward cache, and none is given out twice.

const KEY = "pagehand-last-ref";

/** Both are used, since an app may clear either. */
const AREAS = ["localStorage", "sessionStorage"] as const;

let last = 0;
let isSaveDue = false;

function load(): void {
  try {
    const stored = AREAS.map((area) => Number(window[area].getItem(KEY)));
    last = Math.max(last, ...stored.filter((number) => number < 1e12 && Number.isInteger(number)));
    // A store that is full can be read, but wouldn't tell the next page what this one gave out.
    sessionStorage.setItem(KEY, String(last));
  } catch {
    // Without storage, pages keep apart by each starting somewhere else.
    if (last < 1e6) last = 1e6 + Math.floor(Math.random() * 1e9);
  }
}

function save(): void {
  isSaveDue = false;
  for (const area of AREAS) {
    try {
      window[area].setItem(KEY, String(last));
    } catch {
      // The other store has it, or `load` has picked a random start.
    }
  }
}

export function nextRefNumber(): number {
  if (!isSaveDue) {
    isSaveDue = true;
    load();
    queueMicrotask(save);
  }
  return ++last;
}
