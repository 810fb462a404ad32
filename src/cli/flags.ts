import { InvalidArgumentError, Option } from "commander";

/** An option that also comes from the environment: `--model-url` is `PAGEHAND_MODEL_URL`. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`PAGEHAND_${option.name().replaceAll("-", "_").toUpperCase()}`);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

/** Collects a repeated flag. In a variable, commas or spaces separate the values. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
}

/** For a switch, so that `PAGEHAND_ALLOW_ANONYMOUS=false` doesn't turn it on. */
export function yesOrNo(text: string): boolean {
  if (/^(true|yes|on|1)$/i.test(text.trim())) return true;
  if (/^(false|no|off|0)$/i.test(text.trim())) return false;
  throw new InvalidArgumentError("It must be true or false.");
}
