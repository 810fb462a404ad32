import type { AST } from "@eslint-community/regexpp";
import type { Allowance } from "./allowance.js";
import { Undecided } from "./allowance.js";

/** A piece of a pattern that stands for one character. */
export type CharacterSet =
  | AST.Character
  | AST.CharacterClass
  | AST.CharacterClassElement
  | AST.CharacterSet
  | AST.ExpressionCharacterClass;

const ESCAPES = { digit: /\d/, space: /\s/, word: /\w/ };
/** In the order in which they make an example readable. */
const COMMON = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.!@#/:+ ";
const UNCOMMON = "éÉαяאع中あア한ก€😀";

export function contains(set: CharacterSet, character: string, allowance: Allowance): boolean {
  allowance.spend();
  const code = character.codePointAt(0) ?? 0;
  switch (set.type) {
    case "Character":
      return code === set.value;
    case "CharacterClassRange":
      return code >= set.min.value && code <= set.max.value;
    case "CharacterClass":
      return set.negate !== set.elements.some((inner) => contains(inner, character, allowance));
    case "CharacterSet":
      if (set.kind === "any") return /./u.test(character);
      if (set.kind !== "property") return set.negate !== ESCAPES[set.kind].test(character);
      return set.negate !== hasProperty(character, set);
    default:
      throw new Undecided();
  }
}

function hasProperty(character: string, { key, value }: AST.UnicodePropertyCharacterSet): boolean {
  try {
    // The parser has checked both names against Unicode's lists.
    return new RegExp(`\\p{${value ? `${key}=${value}` : key}}`, "u").test(character);
  } catch {
    throw new Undecided(); // This engine knows an older Unicode.
  }
}

/** Some of the characters in a set, the most readable first. */
export function membersOf(set: CharacterSet, allowance: Allowance): string[] {
  if (set.type === "Character") return [String.fromCodePoint(set.value)];
  const among = (characters: string[]): string[] =>
    characters.filter((character) => contains(set, character, allowance));
  const common = among([...COMMON]);
  if (common.length > 0) return common;
  const elements: CharacterSet[] = set.type === "CharacterClass" ? set.elements : [];
  const named = elements.flatMap((element) => {
    if (element.type === "CharacterClassRange") return [element.min.value, element.max.value];
    return element.type === "Character" ? [element.value] : [];
  });
  return among([...named.map((code) => String.fromCodePoint(code)), ...UNCOMMON]);
}
