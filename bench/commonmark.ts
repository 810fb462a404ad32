// Streams the CommonMark specification's examples into the element, and compares what it shows.
// Usage: npx tsx bench/commonmark.ts FOLDER, where FOLDER holds the specification's spec.txt
import { readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { serveAgent } from "../e2e/support/agent.js";
import { launchBrowser } from "../e2e/support/browser.js";
import { serveSite } from "../e2e/support/site.js";
import { scriptedModel } from "../src/testing/index.js";

const TARGET = 0.99;
/** The stream is slow enough to be drawn piece by piece, so several tabs share the examples. */
const TABS = 6;
const EXAMPLE = /^`{32} example\n(.*?)^\.\n(.*?)^`{32}$/gms;

interface Played {
  expected: string;
  shown: string;
  /** How many times the reply changed before it ended. */
  partial: number;
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds CommonMark's spec.txt.");
const specification = readFileSync(join(folder, "spec.txt"), "utf8").replaceAll("→", "\t");
const examples = Array.from(specification.matchAll(EXAMPLE), ([, text = "", html = ""], index) => ({
  number: index + 1,
  text,
  html,
}));

// The element shows HTML as text and images as links, so it is meant to differ on those examples.
// They are told by their source alone, read by a parser that has HTML switched on.
const withHtml = new MarkdownIt("commonmark");
function holdsHtmlOrImage(text: string): boolean {
  return withHtml
    .parse(text, {})
    .flatMap((token) => [token, ...(token.children ?? [])])
    .some(({ type }) => ["html_block", "html_inline", "image"].includes(type));
}
const compared = examples.filter(({ text }) => !holdsHtmlOrImage(text));

/**
 * Runs in the page. It writes a tree's characters, tags, link addresses, list starts, heading
 * levels and code languages as one string. Outside code, white space counts as a browser shows it.
 */
const OUTLINE = String.raw`
  const BLOCK_TAG = / ?(⟨\/?(?:p|li|ul|ol|h\d|blockquote|pre|hr|br)\b[^⟩]*⟩) ?/g;
  function outline(root) {
    return content(root).replace(/[ \t\n]+/g, " ").replace(BLOCK_TAG, "$1").trim();
  }
  function content(parent) {
    return [...parent.childNodes].map(describe).join("");
  }
  function tagged(tag, detail, inside) {
    return "⟨" + tag + (detail ? " " + detail : "") + "⟩" + inside + "⟨/" + tag + "⟩";
  }
  function exactly(code) {
    return JSON.stringify(code).replaceAll(" ", "·");
  }
  function describe(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    const tag = node.localName;
    if (node.matches("div.code"))
      return tagged("pre", node.querySelector("span").textContent, exactly(node.querySelector("pre").textContent));
    if (tag === "pre")
      return tagged("pre", node.firstChild.className.replace("language-", ""), exactly(node.textContent.replace(/\n$/, "")));
    if (tag === "code") return tagged(tag, "", exactly(node.textContent));
    if (tag === "ol") return tagged(tag, String(node.start), content(node));
    if (node.dataset.level) return tagged("h" + node.dataset.level, "", content(node));
    if (tag !== "a") return tagged(tag, "", content(node));
    // The element refuses other schemes on purpose, so only the label is expected of those.
    const isExpected = !node.closest(".markdown");
    if (isExpected && !/^(https?|mailto|tel):$/.test(node.protocol)) return content(node);
    return tagged(tag, node.href, content(node));
  }`;

const agent = await serveAgent({
  model: scriptedModel(({ userText }) => ({
    text: examples[Number(userText) - 1]?.text.match(/.{1,3}/gsu) ?? [],
    delayMs: 40,
  })),
});
const site = await serveSite({
  "/": {
    html: `<rtc-agent server-url="${agent.url}" open></rtc-agent>`,
    script: `import "pagehand/element";
      ${OUTLINE}
      const chat = document.querySelector("rtc-agent");
      const until = async (isMet) => {
        while (!isMet()) await new Promise(requestAnimationFrame);
      };
      const find = (selector) => chat.shadowRoot.querySelector(selector);
      window.play = async ({ number, html }) => {
        chat.client.newConversation();
        await until(() => !find("[part~=assistant-message]"));
        let partial = 0;
        const stop = chat.client.subscribe(() => {
          const last = chat.client.getSnapshot().messages.at(-1);
          if (last?.status === "IN_PROGRESS" && last.content) partial++;
        });
        const { status } = await chat.client.sendMessage(String(number));
        stop();
        await until(() => find("[part~=assistant-message][aria-busy=false]"));
        const expected = document.createElement("div");
        expected.innerHTML = html;
        const reply = find(".markdown");
        return { expected: outline(expected), shown: reply ? outline(reply) : status, partial };
      };`,
  },
});

const browser = await launchBrowser();
const waiting = [...compared];
let right = 0;
let partials = 0;

async function playInNewTab(): Promise<void> {
  const page = await browser.newPage();
  await page.goto(site.url);
  // Bare addresses become links only after a download, which no example's result may depend on.
  const withAddress = examples.find(({ text }) => text.startsWith("https://"));
  await page.evaluate(`play(${JSON.stringify(withAddress)})`);
  await page.locator(".markdown a").waitFor();
  for (let example = waiting.shift(); example; example = waiting.shift()) {
    const { expected, shown, partial }: Played = await page.evaluate(
      `play(${JSON.stringify(example)})`,
    );
    partials += partial;
    if (shown === expected) right++;
    else {
      console.log(`Example ${example.number}: ${JSON.stringify(example.text)}`);
      console.log(`  expected ${expected}\n  shown    ${shown}`);
    }
  }
}

await Promise.all(Array.from({ length: TABS }, playInNewTab));
await browser.close();
await Promise.all([site.close(), agent.close()]);

const share = right / compared.length;
console.log(
  `${right} of ${compared.length} right (${(share * 100).toFixed(1)}%, at least ${TARGET * 100}), ` +
    `through ${partials} half-streamed states. ` +
    `${examples.length - compared.length} of ${examples.length} hold raw HTML or an image.`,
);
if (!(share >= TARGET)) process.exitCode = 1;
