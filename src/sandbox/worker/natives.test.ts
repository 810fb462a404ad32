import { expect, test } from "vitest";
import { pack } from "../bridge.js";
import { createNatives } from "./natives.js";

test.each([
  ["constructor"],
  ["intl", "constructor", [], "keys"],
  ["intl", "NumberFormat", [], "constructor"],
  ["intlFunction", "constructor"],
  ["supportedLocales", "__proto__"],
  ["localMethod", "Function", "toString"],
  ["localMethod", "String", "repeat", "x", 1e9],
  ["url", "https://example.com", undefined, "__proto__", "x"],
])("the bridge refuses what isn't on its lists: %s %s", (name, ...args) => {
  expect(() => createNatives()(name, args.map(pack))).toThrow("isn't available in a script");
});
