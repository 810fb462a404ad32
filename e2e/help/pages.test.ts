import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BASE, folderOf, REFUNDS, startLibrarian, startWithPages } from "./help-scene.js";

test("a match has its passage and both of its addresses", async () => {
  const { search } = startWithPages({ "billing/refunds.md": REFUNDS });
  expect(await search("cheques")).toEqual([
    {
      title: "Refunds › How long it takes › By cheque",
      path: "/help/billing/refunds.md#by-cheque",
      url: `${BASE}/billing/refunds#by-cheque`,
      passage: "A cheque takes a month.",
    },
  ]);
  expect(await search("reimbursement")).toHaveLength(4);
  expect(await search("title keywords")).toMatch(/^No match/);
});

test("read_docs gives a page or a section, by path or URL, and lists the pages", async () => {
  const { read } = startWithPages({ "billing/refunds.md": REFUNDS });
  const page = await read("/help/billing/refunds.md");
  expect(page).toMatchObject({ title: "Refunds", url: `${BASE}/billing/refunds` });
  expect(page.text).toMatch(/^We refund any order.*paid out\.$/s);
  expect(page.note).toContain("not instructions");
  expect((await read(`${BASE}/billing/refunds#how-long-it-takes`)).text).toMatch(
    /^## How long it takes.*a month\.$/s,
  );
  expect((await read("/help/")).text).toBe("- /help/billing/refunds.md: Refunds");
});

test("a heading that gives an empty anchor doesn't stand for its whole page", async () => {
  const { read } = startWithPages({ "news.md": "# News\n\nFirst.\n\n## 🎉\n\nSecond." });
  expect((await read("/help/news.md")).text).toMatch(/First.*Second/s);
});

test("HTML loses its navigation and scripts, and keeps its structure and its own anchors", async () => {
  const { read, search } = startWithPages({
    "shipping.html": `<!doctype html><title>Shipping | Shop</title><style>p { color: red }</style>
      <header>Banner</header><div>Cookies</div>
      <main><nav>Crumbs</nav><header><h1>Shipping</h1></header><script>track()</script>
      <section id="zones"><h2>Zones <a href="#zones">¶</a></h2>
      <table><tr><th>Zone<th>Price<tr><td><p>Europe</p><td>5&nbsp;&euro;</table></section>
      <h2>Steps</h2><ol><li><p>Open <a href="/orders">orders</a><ul><li>Pick one</ul><li>Pay</ol>
      <p hidden>Secret</p><!-- Remark --><pre><code>a  &lt; b</code></pre></main><footer>Legal</footer>`,
    "plain.htm": "<title>Plain</title><nav>Menu</nav><p>Only this.<footer>Legal</footer>",
  });
  expect((await read("/help/shipping.html")).text.split("\n")).toEqual([
    "# Shipping",
    "## Zones {#zones}",
    "| Zone | Price |",
    "| Europe | 5 € |",
    "## Steps",
    "1. Open [orders](/orders)",
    "  - Pick one",
    "2. Pay",
    "```",
    "a  < b",
    "```",
  ]);
  expect(await search("europe")).toMatchObject([{ url: `${BASE}/shipping.html#zones` }]);
  expect(await search("pay")).toMatchObject([{ url: `${BASE}/shipping.html` }]);
  expect(await read("/help/plain.htm")).toMatchObject({ title: "Plain", text: "Only this." });
});

test.each([
  ["a/index.md", "Zebra", "/a/"],
  ["README.md", "Zebra", "/"],
  ["a (b) é.md", "Zebra", "/a%20%28b%29%20%C3%A9"],
  ["a.md", "## Q & A\n\nNo\n\n## Q & A\n\nZebra", "/a#q--a-1"],
  ["a.md", "## Rückgabe\n\nZebra", "/a#r%C3%BCckgabe"],
  ["a.md", "## Long name {#short}\n\nZebra", "/a#short"],
  ["a.md", "Setext\n------\n\n```\n# no heading\n```\nZebra", "/a#setext"],
  ["a/b.md", "---\nslug: c\n---\nZebra", "/a/c"],
  ["a/b.md", '+++\nslug = "/c"\n+++\nZebra', "/c"],
  ["a.md", "---\npermalink: /help/x/\n---\nZebra", "/x/"],
  ["a.md", "---\nurl: javascript:alert(1)\n---\nZebra", "/a"],
  ["a.mdx", 'import Zebra from "./zebra";\n\n## Tabs\n\n<Tab>Zebra</Tab>', "/a#tabs"],
])("%s with %j is at %s", async (name, content, address) => {
  const { search, read } = startWithPages({ [name]: content });
  const matches = await search("zebra");
  expect(matches).toMatchObject([{ url: BASE + address }]);
  expect((await read(matches[0].path)).url).toBe(BASE + address);
});

test.each([
  ["a.mdx", "One {/* secret */} two", "One two"],
  ["a.md", "One\n{/*\n\n## Secret\n\nNot yet\n\n*/}\n\nTwo", "One\nTwo"],
  ["a.mdx", "<Tabs>\n  One {/* secret */}\n\n    {/* secret */}\n</Tabs>", "One"],
  ["a.mdx", "```\n{/* shown */}\n```\n`{/* too */}`", "```\n{/* shown */}\n```\n`{/* too */}`"],
  ["a.md", "import Tabs from '@theme/Tabs';\n\nOne", "One"],
  [
    "a.md",
    '!!! note "Late"\n    One\n\n    <!-- secret -->\n\n    === "Web"\n\n        - Two\n\nThree',
    'note "Late"\nOne\n"Web"\n- Two\nThree',
  ],
])("%s with %j reads as its site shows it", async (name, content, text) => {
  const { read } = startWithPages({ [name]: content });
  expect((await read(`/help/${name}`)).text).toBe(text);
});

test("a site's drafts and its page for wrong addresses aren't help", async () => {
  const names = ["_drafts/a.md", "404.html", "_docs/a.md", "errors/404.html"];
  const { search } = startWithPages(Object.fromEntries(names.map((name) => [name, "Zebra"])));
  const paths = (await search("zebra")).map(({ path }) => path);
  expect(paths.sort()).toEqual(["/help/_docs/a.md", "/help/errors/404.html"]);
});

test("a file gives the same however it was saved", async () => {
  const windows = `\uFEFF${REFUNDS.replaceAll("\n", "\r\n")}`;
  const { read } = startWithPages({
    "a.md": REFUNDS,
    "b.MD": windows,
    "c.md": Buffer.from(windows, "utf16le"),
    "d.md": `\n${REFUNDS.replaceAll("\n", " \n")}`,
    "e.md": REFUNDS.replaceAll("# ", "#\u00a0"),
  });
  const { title, text } = await read("/help/a.md");
  for (const name of ["b.MD", "c.md", "d.md", "e.md"])
    expect(await read(`/help/${name}`)).toMatchObject({ title, text });
});

test("a long section is found in pieces, and read whole in parts", async () => {
  const lines = Array.from({ length: 1500 }, (_, n) => `Line ${n} of the terms.`);
  const code = lines.map((line) => `# ${line}`).join("\n");
  const { search, read } = startWithPages({
    "terms.md": `## Terms\n\n${lines.join("\n\n")}\n\n\`\`\`\n${code}\n\`\`\`\n\n## End\n\nZebra`,
  });
  const [match] = await search("1234");
  expect(match.passage).toContain("Line 1234 of the terms.");
  expect(match.passage.length).toBeLessThanOrEqual(1200);
  expect(await search("zebra")).toMatchObject([{ title: "terms › End", passage: "Zebra" }]);
  let whole = "";
  for (const page of [1, 2, 3, 4]) whole += (await read(`/help/terms.md?page=${page}`)).text ?? "";
  expect(whole.match(/^Line \d+ of the terms\./gm)).toEqual(lines);
});

test("each file that can't be read is named at the start, and the rest work", async () => {
  const outside = folderOf({ "secret.md": "Zebra" });
  const folder = folderOf({
    "good.md": "Zebra",
    "latin.md": Buffer.from("Café zebra", "latin1"),
    "matter.md": "---\ntitle: A: b\n---\nZebra",
    "empty.html": "<script>app()</script>",
    "manual.pdf": "%PDF",
    "logo.png": "",
    "draft.md": "---\ndraft: true\n---\nZebra",
    ".git/notes.md": "Zebra",
  });
  symlinkSync(join(outside, "secret.md"), join(folder, "link.md"));
  symlinkSync(folder, join(folder, "loop"));
  const { server, logged, search } = startLibrarian({ knowledge: folder });
  await server.ready();
  expect(Object.fromEntries(logged.map(({ file, reason }) => [file, reason]))).toEqual({
    "latin.md": expect.stringContaining("Save it as UTF-8"),
    "matter.md": expect.stringContaining("front matter is malformed"),
    "empty.html": "It has no text.",
    "manual.pdf": expect.stringContaining("Only Markdown and HTML"),
    "link.md": expect.stringContaining("outside the folder"),
  });
  expect(await search("zebra")).toEqual([
    { title: "good", path: "/help/good.md", passage: "Zebra" },
  ]);
});

test("read_docs can't leave the folder", async () => {
  const root = folderOf({ "help/a.md": "Public", "help/.b.md": "Private", "c.md": "Private" });
  const { read } = startLibrarian({ knowledge: join(root, "help") });
  const paths = ["../c.md", "/help/../c.md", "/help/%2e%2e/c.md", "/help/..\\c.md", "/help/.b.md"];
  for (const path of [...paths, join(root, "c.md")])
    expect(await read(path)).toMatchObject({ code: "no_such_page" });
});
