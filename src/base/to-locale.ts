/** A page's `lang` as a tag that `Intl` accepts. Undefined if it is missing or malformed. */
export function toLocale(lang: string): string | undefined {
  try {
    return Intl.getCanonicalLocales(lang.replaceAll("_", "-"))[0];
  } catch {
    return undefined;
  }
}
