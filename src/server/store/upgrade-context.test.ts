import { expect, test } from "vitest";
import { upgradeContext } from "./upgrade-context.js";

const view = { key: "view", label: "view (Note: the view)", value: '{"tab":"a: 1"}' };
const count = (value) => ({ key: "count", label: "count", value });

// The texts are as the first release wrote them.
test("a stored preface and its notes are taken apart with nothing lost", () => {
  const viewLine = 'view (Note: the view): {"tab":"a: 1"}';
  const now = "Thursday, December 31, 2026 at 8:36 PM (UTC). Browser language: en-US";
  const turn = upgradeContext({
    id: "turn",
    preface: `<page>\nNow: ${now}\n${viewLine}\ncount: 3\n\nThese may fit the message:\n// Waters ferns\ngarden.task23({})\n</page>`,
    told: { catalog: "latest", context: "hash" },
    steps: [
      {},
      { note: `No longer available: open\nThe page's context is now:\n${viewLine}\ncount: 4` },
      { note: "No longer available: shut" },
      { note: "The page has no context now." },
    ],
  });

  const update = (functions, context) => ({ update: { catalog: "latest", functions, context } });
  expect(turn).toEqual({
    id: "turn",
    preface: {
      now,
      context: [view, count("3")],
      matches: ["These may fit the message:", "// Waters ferns", "garden.task23({})"],
    },
    steps: [
      {},
      update(["No longer available: open"], [view, count("4")]),
      update(["No longer available: shut"], [view, count("4")]),
      update([], []),
    ],
  });
});
