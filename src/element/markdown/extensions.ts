import { fetchCode } from "../fetch-code.js";

/** Rules that few replies need. Each module adds its own to the parser. */
interface Extension {
  /** A text needs it if all of these match. */
  signs: RegExp[];
  load(): Promise<unknown>;
  state?: "loading" | "failing" | "ready";
  /** What to call when the state changes. */
  listeners: Set<() => void>;
}

const EXTENSIONS: Extension[] = [
  { signs: [/:\/\/|www\.|\S@/i], load: () => import("./autolinks.js"), listeners: new Set() },
  {
    signs: [/\*|~~/, /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u],
    load: () => import("./cjk-emphasis.js"),
    listeners: new Set(),
  },
];

/**
 * Fetches the extensions that `text` needs, and says whether to wait for one. A download that fails
 * isn't waited for. `redraw` is called when one first fails, and when it comes.
 */
export function waitsForExtensions(text: string, redraw: () => void): boolean {
  const missing = EXTENSIONS.filter(
    ({ state, signs }) => state !== "ready" && signs.every((sign) => sign.test(text)),
  );
  for (const extension of missing) {
    extension.listeners.add(redraw);
    if (!extension.state) void fetchExtension(extension);
  }
  return missing.some(({ state }) => state === "loading");
}

async function fetchExtension(extension: Extension): Promise<void> {
  function change(state: Extension["state"]): void {
    if (state === extension.state) return;
    extension.state = state;
    for (const listener of extension.listeners) listener();
  }
  extension.state = "loading";
  await fetchCode(extension.load, () => change("failing"));
  change("ready");
  extension.listeners.clear();
}
