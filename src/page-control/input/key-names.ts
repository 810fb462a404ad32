/** A key with the modifiers that are held down, in the terms of a `KeyboardEvent`. */
export interface Keystroke {
  key: string;
  code: string;
  /** Deprecated, but jQuery's widgets and many others still read it. */
  keyCode: number;
  ctrlKey: boolean;
  shiftKey: boolean;
  altKey: boolean;
  metaKey: boolean;
}

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

/** Where these are on a US keyboard. */
const PUNCTUATION: Record<string, [code: string, keyCode: number]> = {
  " ": ["Space", 32],
  ";": ["Semicolon", 186],
  "=": ["Equal", 187],
  ",": ["Comma", 188],
  "-": ["Minus", 189],
  ".": ["Period", 190],
  "/": ["Slash", 191],
  "?": ["Slash", 191],
  "[": ["BracketLeft", 219],
  "]": ["BracketRight", 221],
};

export const MODIFIERS = {
  Control: "ctrlKey",
  Shift: "shiftKey",
  Alt: "altKey",
  Meta: "metaKey",
} as const;

const OTHER_NAMES = new Map([
  ["ctrl", "Control"],
  ["cmd", "Meta"],
  ["command", "Meta"],
  ["option", "Alt"],
  ["esc", "Escape"],
  ["return", "Enter"],
  ["del", "Delete"],
  ["space", " "],
  ["up", "ArrowUp"],
  ["down", "ArrowDown"],
  ["left", "ArrowLeft"],
  ["right", "ArrowRight"],
]);

export function isCharacter(key: string): boolean {
  return [...key].length === 1;
}

/** One character, or a key by its standard name. */
export function keystroke(key: string): Keystroke {
  const held = { ctrlKey: false, shiftKey: /^[A-Z]$/.test(key), altKey: false, metaKey: false };
  if (!isCharacter(key)) return { key, code: key, keyCode: KEY_CODES[key] ?? 0, ...held };
  if (/[a-z\d]/i.test(key)) {
    const capital = key.toUpperCase();
    const code = /\d/.test(key) ? `Digit${key}` : `Key${capital}`;
    return { key, code, keyCode: capital.charCodeAt(0), ...held };
  }
  const [code, keyCode] = PUNCTUATION[key] ?? ["", 0];
  return { key, code, keyCode, ...held };
}

/** Reads "Enter", "a" or "Control+Shift+K". */
export function parseKeystroke(text: string): Keystroke {
  const names = text.split(/\+(?!$)/).map(standardName);
  const key = names.pop();
  if (!key || names.some((name) => !name || !(name in MODIFIERS))) {
    throw new Error(
      `${JSON.stringify(text)} is no key. Give one, such as "Enter", "ArrowDown" or "Control+a". To type text, use fill.`,
    );
  }
  // In "Control+A" the capital is only how the key is labelled.
  const isLetter = names.length > 0 && /^[a-z]$/i.test(key);
  const typed = names.includes("Shift") ? key.toUpperCase() : key.toLowerCase();
  const stroke = keystroke(isLetter ? typed : key);
  for (const name of names) stroke[MODIFIERS[name as keyof typeof MODIFIERS]] = true;
  return stroke;
}

function standardName(name: string): string | undefined {
  if (isCharacter(name)) return name;
  const lower = name.trim().toLowerCase();
  if (lower === "controlormeta") return /Mac|iP/.test(navigator.userAgent) ? "Meta" : "Control";
  return (
    OTHER_NAMES.get(lower) ?? Object.keys(KEY_CODES).find((key) => key.toLowerCase() === lower)
  );
}
