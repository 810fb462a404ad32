import { isObject } from "../../base/json.js";
import { callback, checkFields, object, type Rule } from "../base/check-fields.js";

/** `true` opens all of the console, and `{ tenant }` one tenant's part. Anything else keeps it closed. */
export type ConsoleAccess = boolean | { tenant: string } | null | undefined;

/** For a million tokens. */
export interface Price {
  input: number;
  /** By default the same as `input`. */
  cachedInput?: number;
  output: number;
}

export interface ConsoleOptions {
  /** Asked for every request to the console. It must not read the body. A throw refuses the request. */
  authorize(request: Request): ConsoleAccess | Promise<ConsoleAccess>;
  /** By model, under the name that the console shows for it. `"*"` stands for every other. */
  prices?: Record<string, Price>;
  /** That of the prices, as an ISO 4217 code. By default `USD`. */
  currency?: string;
}

const RULES: Record<keyof ConsoleOptions, Rule> = {
  authorize: callback,
  prices: object,
  currency: [
    'a code of three capitals, such as "EUR"',
    (value) => typeof value === "string" && /^[A-Z]{3}$/.test(value),
  ],
};

const money: Rule = [
  "a number of at least 0",
  (value) => Number.isFinite(value) && Number(value) >= 0,
];
const PRICE_RULES: Record<keyof Price, Rule> = { input: money, cachedInput: money, output: money };

export function checkConsoleOptions(options: ConsoleOptions): void {
  checkFields(options, RULES, "console.");
  if (!options.authorize)
    throw new TypeError("console needs authorize, a function that says who may open it.");
  for (const [model, price] of Object.entries(options.prices ?? {})) {
    const name = `console.prices[${JSON.stringify(model)}]`;
    if (!isObject(price) || price.input === undefined || price.output === undefined) {
      throw new TypeError(
        `${name} must be { input, output, cachedInput? }, the prices of a million tokens. Its key is a model's name, or "*" for any.`,
      );
    }
    checkFields(price, PRICE_RULES, `${name}.`);
  }
}
