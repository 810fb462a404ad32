import fc from "fast-check";
import { expect, test } from "vitest";
import { descriptionWarnings } from "./description-warnings.js";

const warn = (descriptions) =>
  descriptionWarnings(
    Object.entries(descriptions).map(([name, description]) => ({
      name,
      description,
      parameters: {},
    })),
  );

test.each([
  ["run", "Does stuff"],
  ["save", "TODO"],
  ["process", "Handles the data."],
  ["createOrder", "Creates an order."],
  ["user.getProfile", "user.getProfile"],
])("%s described as %j is vague", (name, description) => {
  expect(warn({ [name]: description })).toMatchObject([{ kind: "vague", name }]);
});

test("short but telling descriptions, opposites and Chinese ones pass", () => {
  expect(
    warn({
      addToCart: "Adds a product to the cart.",
      removeFromCart: "Removes a product from the cart.",
      create: "创建一个新订单",
      cancel: "取消尚未发货的订单",
    }),
  ).toEqual([]);
});

test.each([
  ["Search the product catalog by keywords", "Searches the product catalog by keyword."],
  ["按关键词搜索商品目录", "按关键词搜索商品的目录。"],
])("%j and %j are near-duplicates", (a, b) => {
  expect(warn({ a, b })).toMatchObject([{ kind: "duplicate", name: "b", other: "a" }]);
});

test("the index finds the same duplicates as comparing every pair", () => {
  const words = fc.uniqueArray(fc.integer({ min: 0, max: 9 }), { minLength: 1 });
  const similar = (a, b) =>
    a.filter((word) => b.includes(word)).length / new Set([...a, ...b]).size >= 0.75;
  fc.assert(
    fc.property(fc.array(words, { maxLength: 30, size: "max" }), (lists) => {
      const originals = [];
      const expected = lists.flatMap((list, index) => {
        if (originals.some((other) => similar(other, list))) return `f${index}`;
        originals.push(list);
        return [];
      });
      const found = warn(
        Object.fromEntries(lists.map((list, index) => [`f${index}`, list.join(" ")])),
      );
      expect(found.filter(({ kind }) => kind === "duplicate").map(({ name }) => name)).toEqual(
        expected,
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});
