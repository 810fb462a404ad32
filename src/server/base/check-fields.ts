import { isObject } from "../../base/json.js";

export type Rule = [expected: string, test: (value: unknown) => boolean];

export const string: Rule = ["a string", (value) => typeof value === "string"];
export const text: Rule = [
  "a string that isn't empty",
  (value) => typeof value === "string" && value !== "",
];
export const flag: Rule = ["true or false", (value) => typeof value === "boolean"];
export const amount: Rule = [
  "a number above 0",
  (value) => Number.isFinite(value) && Number(value) > 0,
];
export const list: Rule = ["a list", Array.isArray];
export const object: Rule = ["an object", isObject];
export const callback: Rule = ["a function", (value) => typeof value === "function"];

/** Throws for an option that has no rule or breaks its rule. `prefix` leads its name in the message. */
export function checkFields(options: object, rules: Record<string, Rule>, prefix = ""): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(", ");
      throw new TypeError(`There is no option "${prefix}${name}". The options are ${known}.`);
    }
    const [expected, test] = rules[name] as Rule;
    if (value !== undefined && !test(value))
      throw new TypeError(`${prefix}${name} must be ${expected}.`);
  }
}
