import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { type Allowance, Undecided } from "./allowance.js";
import { type CharacterSet, contains, membersOf } from "./character-set.js";

/** Also bounds how deeply the parser and the walks below recurse. */
const MAX_PATTERN_LENGTH = 1000;

/** Pages accept older spellings such as `\_`, but the older syntax would misread these. */
const UNICODE_ONLY = /\\[pPu]\{|[\ud800-\udfff]/;

type Choice = { alternatives: AST.Alternative[] };

/** Steers `spell`. */
export interface Spelling {
  /** How many optional repetitions to add, leftmost first. */
  growth: number;
  /** Picks one of `count` alternatives or characters. */
  pick(count: number): number;
}

/**
 * A page's pattern as a syntax tree. It never reaches the regular expression engine, where it
 * could run for ever: nothing here backtracks, and every step is charged to an allowance.
 */
export class PatternSyntax {
  readonly #tree: Choice | undefined;
  readonly #allowance: Allowance;
  readonly #members = new Map<string, string[]>();

  constructor(source: string, allowance: Allowance) {
    this.#allowance = allowance;
    if (source.length > MAX_PATTERN_LENGTH) return;
    allowance.spend(source.length);
    this.#tree =
      parse(source, true) ?? (UNICODE_ONLY.test(source) ? undefined : parse(source, false));
  }

  /** A string spelled from the syntax. Assertions are ignored, so ask `allows` about it. */
  spell(spelling: Spelling): string {
    return this.#tree ? this.#spellChoice(this.#tree, { ...spelling }) : "";
  }

  /** Throws `Undecided` for backreferences and flags. */
  allows(text: string): boolean {
    if (!this.#tree) throw new Undecided();
    const characters = [...text];
    const everywhere = Array.from({ length: characters.length + 1 }, (_, index) => index);
    return this.#afterChoice(this.#tree, characters, everywhere).length > 0;
  }

  #spellChoice({ alternatives }: Choice, spelling: Spelling): string {
    const elements = alternatives[spelling.pick(alternatives.length)]?.elements ?? [];
    return elements.map((element) => this.#spell(element, spelling)).join("");
  }

  #spell(node: AST.Element, spelling: Spelling): string {
    this.#allowance.spend();
    switch (node.type) {
      case "Assertion":
      case "Backreference":
        return "";
      case "Group":
      case "CapturingGroup":
        return this.#spellChoice(node, spelling);
      case "Quantifier": {
        let text = "";
        for (let count = 0; count < node.max; count++) {
          const optional = count >= node.min;
          if (optional && spelling.growth <= 0) break;
          if (optional) spelling.growth--;
          text += this.#spell(node.element, spelling);
        }
        return text;
      }
      default: {
        const members = this.#membersOf(node);
        return members[spelling.pick(members.length)] ?? "";
      }
    }
  }

  #membersOf(set: CharacterSet): string[] {
    const members = this.#members.get(set.raw) ?? membersOf(set, this.#allowance);
    this.#members.set(set.raw, members);
    return members;
  }

  /** The positions in `text` at which a choice can end, having begun at one of `starts`. */
  #afterChoice({ alternatives }: Choice, text: string[], starts: number[]): number[] {
    const ends = alternatives.flatMap(({ elements }) =>
      elements.reduce((positions, element) => this.#after(element, text, positions), starts),
    );
    this.#allowance.spend(alternatives.length + ends.length);
    return [...new Set(ends)];
  }

  #after(node: AST.Element, text: string[], starts: number[]): number[] {
    this.#allowance.spend();
    if (starts.length === 0) return starts;
    switch (node.type) {
      case "Backreference":
        throw new Undecided();
      case "Assertion":
        return starts.filter((position) => this.#holds(node, text, position));
      case "Group":
      case "CapturingGroup":
        if (node.type === "Group" && node.modifiers) throw new Undecided();
        return this.#afterChoice(node, text, starts);
      case "Quantifier":
        return this.#afterRepeats(node, text, starts);
      default:
        return starts.flatMap((position) => {
          const character = text[position];
          return character && contains(node, character, this.#allowance) ? [position + 1] : [];
        });
    }
  }

  #afterRepeats({ element, min, max }: AST.Quantifier, text: string[], starts: number[]): number[] {
    let positions = starts;
    for (let count = 0; count < min && positions.length > 0; count++) {
      positions = this.#after(element, text, positions);
    }
    const ends = new Set(positions);
    for (let count = min; count < max && positions.length > 0; count++) {
      positions = this.#after(element, text, positions).filter((position) => !ends.has(position));
      for (const position of positions) ends.add(position);
    }
    this.#allowance.spend(ends.size);
    return [...ends];
  }

  #holds(node: AST.Assertion, text: string[], position: number): boolean {
    this.#allowance.spend();
    const isWord = (index: number): boolean => /\w/.test(text[index] ?? "");
    switch (node.kind) {
      case "start":
        return position === 0;
      case "end":
        return position === text.length;
      case "word":
        return node.negate === (isWord(position - 1) === isWord(position));
      case "lookahead":
        return node.negate === (this.#afterChoice(node, text, [position]).length === 0);
      case "lookbehind": {
        this.#allowance.spend(position);
        const before = Array.from({ length: position + 1 }, (_, index) => index);
        return node.negate !== this.#afterChoice(node, text, before).includes(position);
      }
    }
  }
}

function parse(source: string, unicode: boolean): Choice | undefined {
  try {
    return new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  } catch {
    return undefined;
  }
}
