// These tests set the text one step at a time, which a real stream can't promise: the server and
// the element may each join two steps into one.
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
let site: Awaited<ReturnType<typeof serveSite>>;
let page: Awaited<ReturnType<typeof browser.newPage>>;
beforeAll(async () => {
  browser = await launchBrowser();
  site = await serveSite({
    "/": `import { render } from "lit";
      import { markdown } from "./src/element/conversation/markdown.js";
      import { waitsForExtensions } from "./src/element/markdown/extensions.js";
      import { parser } from "./src/element/markdown/parser.js";
      import { patchAfter } from "./src/element/markdown/patch.js";
      import { shapesOf } from "./src/element/markdown/shapes.js";
      const t = (key) => key;
      window.ready = Promise.all(["www.", "*字"].map((text) =>
        new Promise((resolve) => waitsForExtensions(text, resolve))));
      window.newReply = () => {
        const host = document.createElement("div");
        document.body.replaceChildren(host);
        return (text, isLive, end = "whole") => {
          render(markdown(text, isLive ? "growing" : end, t), host);
          return host.firstElementChild;
        };
      };
      window.parsedWhole = (text) => {
        const root = document.createElement("div");
        patchAfter(root, null, shapesOf(parser.parse(text, {}), t));
        return root;
      };`,
  });
  page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(() => window.ready);
});
afterAll(() => Promise.all([browser.close(), site.close()]));

/** The text on screen after each character, and then once the reply has ended. */
const framesOf = (text) =>
  page.evaluate((reply) => {
    const show = newReply();
    const frames = reply.split("").map((_, at) => show(reply.slice(0, at + 1), true).textContent);
    return [...frames, show(reply, false).textContent];
  }, text);

it.each([
  "Some **bold words**, *slanted words*, ***both***, _these_ and ~~old ones~~ 😀.",
  "**Total:** 3*17 = $51 for order_id 7, or 2**8, in *.js and the _id field",
  "That is **3 nights at 2*40, or x*y in all**, and 2*3*4 is 3*8.",
  "**注意：**这是重要的。**「はい」**と **한국어(예)**입니다",
  "Run `npm test` or ``a ` b``, then **see `a[0]` here**.",
  "See [the **cart**](https://a.com/x_(1)), [`code`](/b), ![a chart](/c.png) and <https://a.com>.",
  "R&amp;D \\*costs\\* [1] more",
  "Late:\n\n| Order | Total |\n|:--|--:|\n| **1042** | $18 |\n| 1057 | `a` |\n\nDone",
  "Noted in [1]\n\n[a]: /b\n\nAnd so in [2]\n```\ncode\n```",
  "Order | Total\n--- | ---\n1042 | $18",
  "## Plan\n\n1. One\n2. Two\n   - [x] Paid\n   - [ ] Sent\n\n---\n\n> Quoted\n> **on**",
  "```\nlet a = b * c;\n```\n\nAfter",
  '[a]: /first "A title"\n\nSee [it][a] now',
])("never shows a character that it takes back: %j", async (text) => {
  const frames = await framesOf(text);
  const finished = frames.at(-1);
  expect(frames.filter((frame) => !finished.startsWith(frame))).toEqual([]);
  // Holding everything back would pass the check above.
  expect(new Set(frames).size).toBeGreaterThan(finished.length / 4);
});

it.each([
  ["So **3 at 2*40 and _id is [A", "<p>So <strong>3 at 2*40 and _id is [A</strong></p>"],
  ["So **far*", "<p>So <strong>far</strong></p>"],
  ["So far **", "<p>So far</p>"],
  ["Run `npm te", "<p>Run <code>npm te</code></p>"],
  ["Either a | b", "<p>Either a | b</p>"],
  ["42", "<p>42</p>"],
])("shows all the text of a reply that is cut off, and no new marks: %j", async (text, html) => {
  const shown = await page.evaluate((reply) => newReply()(reply, false, "cut").innerHTML, text);
  expect(shown.replace(' dir="auto"', "")).toBe(html);
});

it("keeps the nodes and the selection while the reply grows and when it ends", async () => {
  const kept = await page.evaluate(() => {
    const text = "First [one].\n\nSelect these words and **more**\n\n- a\n- b\n\n[one]: /late";
    const show = newReply();
    const start = text.indexOf(" and");
    const root = show(text.slice(0, start), true);
    const [first, second] = root.children;
    getSelection().setBaseAndExtent(second.firstChild, 7, second.firstChild, 12);
    for (let end = start; end <= text.length; end++) show(text.slice(0, end), true);
    show(text, false);
    const isSame = root.children[0] === first && root.children[1] === second;
    return [isSame, String(getSelection()), root.querySelector("a").pathname];
  });
  expect(kept).toEqual([true, "these", "/late"]);
});

it("ends as the whole text parses, wherever the stream was cut", async () => {
  const piece = fc.constantFrom(
    ...["\n", "\n", "\n\n", "\n\n", "\r\n", " ", "    ", "a", "b c", "- ", "1. ", "2", "> ", "# "],
    ...[
      "```",
      "~~~",
      "`",
      "*",
      "**",
      "_",
      "~",
      "|",
      "a|b",
      "-|-",
      "---",
      "=",
      "[x]",
      "[x]: /u",
      '"',
    ],
  );
  const streams = fc.sample(fc.array(piece, { maxLength: 40, size: "max" }), {
    seed: 1,
    numRuns: 1_500,
  });
  const wrong = await page.evaluate(
    (all) =>
      all.filter((pieces) => {
        const show = newReply();
        let text = "";
        for (const next of pieces) {
          text += next;
          show(text, true);
        }
        const whole = parsedWhole(text);
        whole.className = "markdown";
        return !show(text, false).isEqualNode(whole);
      }),
    streams,
  );
  expect(wrong.map((pieces) => pieces.join(""))).toEqual([]);
});

it("draws a long reply in slices, and links what its last line defines", async () => {
  const drawnAtOnce = await page.evaluate(
    () => newReply()(`${"A [link].\n\n".repeat(2_000)}[link]: /late`, false).children.length,
  );
  expect(drawnAtOnce).toBeLessThan(500);
  await expect.poll(() => page.locator("p > a").count()).toBe(2_000);
});

it.each([
  ["emphasis 4,000 deep", `${"*a **a ".repeat(2_000)}b${" a** a*".repeat(2_000)}`],
  ["a paragraph of 300,000 characters", "*a* [b](".repeat(37_500)],
  ["a table of 20,000 cells", `a|b\n-|-\n${"c|d\n".repeat(10_000)}`],
])("shows %s as it was written", async (_, text) => {
  const shown = await page.evaluate((reply) => newReply()(reply, false).textContent, text);
  expect(shown === text).toBe(true);
});

it("doesn't fill a wide table's short rows with cells without end", async () => {
  const text = `${"a|".repeat(1_000)}\n${"-|".repeat(1_000)}\n${"b\n".repeat(1_000)}`;
  const [cells, letters] = await page.evaluate((reply) => {
    const root = newReply()(reply, false);
    return [root.querySelectorAll("td").length, root.textContent.match(/b/g).length];
  }, text);
  expect(cells).toBeLessThan(6_000);
  expect(letters).toBe(1_000);
});
