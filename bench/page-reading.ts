// `readPage` beside Page Agent's page controller, in the same pages of one Chromium: the time of a
// reading, its tokens, and how many of the controls on the screen it gives a handle to.
// Usage: node scripts/build.js --quick && npx tsx bench/page-reading.ts [ROWS]
// With its defaults, the peer takes minutes on the table.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { launchBrowser } from "../e2e/support/browser.js";
import { serveSite } from "../e2e/support/site.js";
import { products } from "../examples/shop/public/data/products.js";
import { serveShop } from "../examples/shop/serve-shop.js";
import { scriptedModel } from "../src/testing/index.js";
import type { Measure } from "./page-reading/in-page.js";

const ROWS = Number(process.argv[2] ?? 2000);
const ROUNDS = 9;

const NAMES = ["Ada Lovelace", "Grace Hopper", "Alan Turing", "Edsger Dijkstra", "Barbara Liskov"];
const STATUSES = ["Paid", "Shipped", "Late"];

const rows = Array.from({ length: ROWS }, (_, index) => {
  const id = 10_001 + index;
  return `<tr>
    <td><input type="checkbox" aria-label="Select ${id}"></td>
    <td><a href="/orders/${id}">${id}</a></td>
    <td>${NAMES[index % NAMES.length]}</td>
    <td>${STATUSES[index % STATUSES.length]}</td>
    <td>$${((index * 37) % 900) + 10}.50</td>
    <td><button>Refund</button></td>
  </tr>`;
});
const TABLE = `<h1>Orders</h1><input type="search" aria-label="Search orders"><table>
  <tr><th></th><th>Order</th><th>Customer</th><th>Status</th><th>Total</th><th></th></tr>
  ${rows.join("")}</table>`;

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("page-reading/in-page.ts", import.meta.url))],
  globalName: "bench",
  bundle: true,
  write: false,
});
const site = await serveSite({ "/": { html: TABLE } });
const shop = await serveShop({ model: scriptedModel(["Hello"]), database: ":memory:" });
const PAGES = {
  [`Table of ${ROWS} rows`]: site.url,
  "Shop: home": shop.url,
  "Shop: product": `${shop.url}/products/${products[0].id}`,
  "Shop: cart": `${shop.url}/cart`,
  "Shop: orders": `${shop.url}/orders`,
  "Shop: back office": `${shop.url}/back-office`,
};

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, bypassCSP: true });
const table = [];
const misses: string[] = [];
for (const [name, url] of Object.entries(PAGES)) {
  await page.goto(url, { waitUntil: "networkidle" });
  await page.addScriptTag({ content: outputFiles[0].text });
  const measures: Measure[] = await page.evaluate(`bench.measure(${ROUNDS})`);
  const [ours, peer, ...others] = measures.map(({ text, ...rest }) => ({
    page: name,
    ...rest,
    tokens: countTokens(text),
  }));
  table.push(ours, peer, ...others);
  if (ours.ms >= peer.ms) misses.push(`${name}: not faster`);
  if (ours.named < peer.named) misses.push(`${name}: fewer controls`);
  if (ours.tokens > peer.tokens) misses.push(`${name}: more tokens`);
}
await Promise.all([browser.close(), site.close(), shop.close()]);

console.table(table);
console.log(misses.join("\n") || "Against the peer's defaults, every target is met.");
process.exitCode = misses.length > 0 ? 1 : 0;
