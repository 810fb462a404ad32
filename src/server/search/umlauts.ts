// Where they can't be typed, as in a function's name, German's ä, ö and ü are written ae, oe and ue.

/** A lower-case word in the other spelling, if it has one: "loeschen" for "löschen", and the reverse. */
export function respellUmlauts(word: string): string[] {
  const other = /[äöü]/.test(word)
    ? word.replaceAll("ä", "ae").replaceAll("ö", "oe").replaceAll("ü", "ue")
    : word.replaceAll("ae", "ä").replaceAll("oe", "ö").replaceAll("ue", "ü");
  return other === word ? [] : [other];
}
