// The longest main-thread task while a reply streams into a conversation of 500 messages,
// and while awkward replies stream into new ones.
// Usage: npx tsx bench/streaming.ts
import type { Page } from "playwright-core";
import { serveAgent } from "../e2e/support/agent.js";
import { launchBrowser } from "../e2e/support/browser.js";
import { serveSite } from "../e2e/support/site.js";
import { AgentClient } from "../src/index.js";
import { call, scriptedModel } from "../src/testing/index.js";

const BUDGET_MS = 50;
const MESSAGES = 500;
const VISITOR = "a-visitor-who-talks-a-great-deal-indeed";

const REPLY = `Here are the **late orders**, with a [link](https://example.com) and \`code\`.

| Order | Customer | Total |
|---|---|---|
| 1042 | Acme | $18.50 |
| 1057 | Globex | $240.00 |

- Refund the first
- Ask about the second

\`\`\`js
await refund({ orderId: 1042 });
\`\`\`

`;

/** Replies that are costly to draw. One block is drawn whole, so they have a budget of their own. */
const AWKWARD_BUDGET_MS = 500;
const AWKWARD: Record<string, string> = {
  "A reply of 300 kB": REPLY.repeat(1_200),
  "A table of 1,500 rows": `| Order | Total |\n|---|---|\n${"| 1042 | **$18.50** |\n".repeat(1_500)}`,
  "A paragraph of 60 kB of unclosed marks": "*a_ [b](".repeat(7_500),
  "A paragraph of 500 kB of unclosed marks": "*a_ [b](".repeat(62_500),
};

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds on the clock, and on the processor. */
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

const agent = await serveAgent({
  model: scriptedModel(({ userText, step }) => {
    if (userText === "Earlier") return step === 0 ? call("listOrders", { status: "late" }) : REPLY;
    const awkward = AWKWARD[userText];
    if (awkward)
      return { text: `${awkward}\n\nEnd of ${userText}.`.match(/.{1,500}/gs) ?? [], delayMs: 10 };
    const text = `${REPLY.repeat(40)}End of ${userText}.`.match(/.{1,2}/gs) ?? [];
    return { text, delayMs: userText.includes("steady") ? 1 : undefined };
  }),
});

const writer = new AgentClient({ baseUrl: agent.url, visitorSecret: VISITOR });
writer.registerFunction("listOrders", () => [1042, 1057], { description: "List orders" });
for (let count = 0; count < MESSAGES; count += 2) await writer.sendMessage("Earlier");

const site = await serveSite({
  "/": {
    html: "<rtc-agent open></rtc-agent>",
    script: `import { AgentClient } from "pagehand/element";
      const client = new AgentClient({ baseUrl: "${agent.url}", visitorSecret: "${VISITOR}" });
      document.querySelector("rtc-agent").client = client;
      client.openConversation("${writer.getSnapshot().conversationId}");`,
  },
});
const browser = await launchBrowser();

async function measure(page: Page, label: string, budget = BUDGET_MS): Promise<void> {
  const drawn = await page.locator("[part~=message]").count();
  await page.getByRole("textbox").fill(label);
  await browser.startTracing(page, { categories: ["toplevel"] });
  await page.keyboard.press("Enter");
  // A locator would search the whole transcript again and again, on the thread being measured.
  await page.waitForFunction(
    (end) => {
      const list = document.querySelector("rtc-agent")?.shadowRoot?.querySelector(".list");
      // A finished answer is followed by its row of actions.
      return list?.lastElementChild?.previousElementSibling?.textContent?.includes(end);
    },
    `End of ${label}.`,
    { polling: 250, timeout: 120_000 },
  );
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const threads = events.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = events.filter(
    ({ name, pid, tid }) =>
      name.endsWith("RunTask") && threads.some((main) => main.pid === pid && main.tid === tid),
  );
  if (tasks.length === 0) throw new Error("The trace holds no task of the page.");
  const longest = (field: "dur" | "tdur"): number =>
    tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000;
  const met = longest("dur") <= budget;
  console.log(
    `${`${label} (${drawn} messages drawn)`.padEnd(60)}longest task ${longest("dur").toFixed(1)} ms, ` +
      `${longest("tdur").toFixed(1)} ms on the processor (at most ${budget})${met ? "" : "  MISSED"}`,
  );
  if (!met) process.exitCode = 1;
}

const page = await browser.newPage();
await page.goto(site.url);
await page.locator("[part=earlier]").waitFor();
await measure(page, "A steady stream");
await measure(page, "A burst");
while (await page.locator("[part=earlier]").count())
  await page.locator("[part=earlier]").dispatchEvent("click");
await measure(page, "A steady stream, after reading back");
for (const label of Object.keys(AWKWARD)) {
  await page.getByRole("button", { name: "New chat" }).click();
  await measure(page, label, AWKWARD_BUDGET_MS);
}

await browser.close();
writer.destroy();
await Promise.all([site.close(), agent.close()]);
