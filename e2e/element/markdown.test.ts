import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { setUpChats } from "./chat.js";

const openChat = setUpChats();

const TABLE =
  "<div><table><thead><tr><th>A</th><th>B</th></tr></thead><tbody><tr><td>1</td><td>2</td></tr></tbody></table></div>";

/** Each reply, and its HTML without attributes. */
const SAMPLES = {
  "**Bold**, _italic_, ~~old~~ and `a_b`":
    "<p><strong>Bold</strong>, <em>italic</em>, <s>old</s> and <code>a_b</code></p>",
  "Set order_id and user_name": "<p>Set order_id and user_name</p>",
  "It costs $5, or US$x and $y": "<p>It costs $5, or US$x and $y</p>",
  "See [1] and a[0]": "<p>See [1] and a[0]</p>",
  "2 * 3 < 7 > 1 & so": "<p>2 * 3 &lt; 7 &gt; 1 &amp; so</p>",
  "Go to https://example.com/a_b. Now": "<p>Go to <a>https://example.com/a_b</a>. Now</p>",
  "# Title\r\n\r\n- One\r\n- Two 😀": "<h3>Title</h3><ul><li>One</li><li>Two 😀</li></ul>",
  "| A | B |\n|---|--:|\n| 1 | 2 |\n\nAfter": `${TABLE}<p>After</p>`,
  "A | B  \n--- | ---  \n1 | 2  ": TABLE,
  "3*17 = $51, in the _id field": "<p>3*17 = $51, in the _id field</p>",
  "- a\n  - b\n\nAfter": "<ul><li>a<ul><li>b</li></ul></li></ul><p>After</p>",
  "1. a\n\n2. b": "<ol><li><p>a</p></li><li><p>b</p></li></ol>",
  "~~~\n*a*\n\nb\n~~~":
    "<div><div><span></span><button>Copy</button></div><pre><code>*a*\n\nb</code></pre></div>",
  "R&amp;D &copy; (https://a.com/b)": "<p>R&amp;D © (<a>https://a.com/b</a>)</p>",
  "[Mug](/p_(1)) www.a.com, not a.md": "<p><a>Mug</a> <a>www.a.com</a>, not a.md</p>",
  "~gone~ in 3~5 or 6~9 days": "<p><s>gone</s> in 3~5 or 6~9 days</p>",
  "- [x] Paid\n- [ ] Sent": "<ul><li><input>Paid</li><li><input>Sent</li></ul>",
  "See [it].\n\nMore\n\n[it]: /late": "<p>See <a>it</a>.</p><p>More</p>",
  "[![Logo](/a.png)](/b)": "<p><a>Logo</a></p>",
  "```js\nif (a < b) $x_y;\n```":
    "<div><div><span>js</span><button>Copy</button></div><pre><code>if (a &lt; b) $x_y;</code></pre></div>",
  "2*40 and 3*17, 2**8 or 3**2": "<p>2*40 and 3*17, 2**8 or 3**2</p>",
  "**注意：**这是": "<p><strong>注意：</strong>这是</p>",
  "Ends with a_": "<p>Ends with a_</p>",
};

it.each(["at once", "a character at a time"])("renders Markdown that arrives %s", async (how) => {
  const { page } = await openChat({
    replies: ({ userText }) => (how === "at once" ? userText : { text: [...userText], delayMs: 4 }),
  });
  for (const [text, html] of Object.entries(SAMPLES)) {
    await page.evaluate(
      (sample) => document.querySelector("rtc-agent").client.sendMessage(sample),
      text,
    );
    await expect
      .poll(async () =>
        (await page.locator(".markdown").last().innerHTML()).replace(/<(\w+) [^>]*>/g, "<$1>"),
      )
      .toBe(html);
  }
});

it("keeps HTML, unsafe links and images inert in replies, names, arguments and results", async () => {
  const tag = `<img src="/seen.png" onerror="document.title='ran'"><script>document.title='ran'</script>`;
  const { page, say, sees, requests, problems, site } = await openChat({
    replies: [
      { calls: [{ name: tag }, { name: "echo", arguments: { [tag]: tag } }] },
      [
        tag,
        "![chart](/seen.png)",
        "[a](javascript:void0) [b]( JaVaScRiPt:void0) [c](java\tscript:void0) [d](data:text/html,x) [e](blob:x)",
        '[site](https://example.com/ "Title") [mail](mailto:a@example.com) [cart](/cart)',
        "The end.",
      ].join("\n\n"),
    ],
    script: `agent.client.registerFunction("echo", (params) => params, { description: "Echo" });`,
  });
  await say(tag);
  await sees("The end.");
  for (const card of await page.locator("[part=call] button").all()) await card.click();

  expect(await page.locator("rtc-agent").locator("img, script").count()).toBe(0);
  expect(await page.locator(".markdown p").first().textContent()).toBe(tag);
  expect(
    await page.locator("a").evaluateAll((links) => links.map(({ href, target }) => [href, target])),
  ).toEqual([
    [`${site.url}/seen.png`, ""],
    ["https://example.com/", "_blank"],
    ["mailto:a@example.com", "_blank"],
    [`${site.url}/cart`, ""],
  ]);
  expect(requests.filter((url) => url.includes("seen"))).toEqual([]);
  expect(problems).toEqual([]);
});

it("shows a reply that nests without end as plain text", async () => {
  const text = `${"> ".repeat(5_000)}deep`;
  const { part, say, problems } = await openChat({ replies: [call("missing"), text] });
  await say("Go");
  await expect.poll(() => part("assistant-message").textContent()).toContain(text);
  expect(problems).toEqual([]);
});

it("copies a block of code", async () => {
  const { page, say, sees } = await openChat({
    replies: ["```\nnpm test\n```"],
    context: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  await say("How?");
  await sees("npm test");
  await page.locator(".code").getByRole("button", { name: "Copy" }).click();
  await sees("Copied");
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe("npm test");
});

it("keeps bold that was open when the reply was cut short", async () => {
  const { say, sees, part } = await openChat({
    replies: () => ({ text: ["It is **2*40 in", ...Array(2_000).fill(" all")], delayMs: 100 }),
  });
  await say("Total?");
  await sees("2*40 in");
  await part("stop").click();
  await sees("Stopped");
  expect(await part("assistant-message").locator("strong").textContent()).toMatch(/^2\*40 in/);
});

it("has room for each number of a list", async () => {
  const numbers = ["9.", "99.", "2027.", "123456789."];
  const { page, say, sees } = await openChat({
    replies: () => `${numbers.join("\n\nAnd\n\n")}\n\nEnd`,
  });
  await say("When?");
  await sees("End");
  const spare = await page.locator(".markdown ol").evaluateAll((lists) =>
    lists.map((list) => {
      const { fontSize, fontFamily, paddingLeft } = getComputedStyle(list);
      const pen = document.createElement("canvas").getContext("2d");
      pen.font = `${fontSize} ${fontFamily}`;
      return Number.parseFloat(paddingLeft) - pen.measureText(`${list.start}. `).width;
    }),
  );
  expect(spare.map((pixels) => pixels >= 0)).toEqual(numbers.map(() => true));
});
