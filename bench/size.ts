// What Chromium fetches for a page with one function: at load, and after a turn with a call.
// Usage: npm run build && npx tsx bench/size.ts
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { serveAgent } from "../e2e/support/agent.js";
import { launchBrowser } from "../e2e/support/browser.js";
import { listen } from "../e2e/support/listen.js";
import { call, scriptedModel } from "../src/testing/index.js";

const ADD = `{
  name: "add",
  description: "Add two numbers",
  parameters: { type: "object", properties: { a: { type: "number" }, b: { type: "number" } } },
  handler: ({ a, b }) => a + b,
}`;

const agent = await serveAgent({
  model: scriptedModel(({ step, results }) =>
    step === 0 ? call("add", { a: 2, b: 3 }) : `The sum is **${results[0]?.result}**.`,
  ),
});

const configure = `document.querySelector("rtc-agent").agentConfig = { name: "App", functions: [${ADD}] };`;
const CASES = [
  {
    label: "Client",
    budgets: [18, 36],
    body: "<button>Ask</button>",
    script: `import { AgentClient } from "./dist/index.js";
      const client = new AgentClient({ baseUrl: "${agent.url}" });
      const { name, handler, ...definition } = ${ADD};
      client.registerFunction(name, handler, definition);
      document.querySelector("button").onclick = async () =>
        document.body.append((await client.sendMessage("Add")).content.replaceAll("*", ""));`,
  },
  {
    label: "Element with client, bundled",
    budgets: [34, 95],
    body: `<rtc-agent server-url="${agent.url}" inline></rtc-agent>`,
    script: `import "./dist/element/index.js"; ${configure}`,
  },
  {
    label: "Element with client, /pagehand.js",
    budgets: [34, 95],
    body: `<rtc-agent inline></rtc-agent>`,
    script: `import "${agent.url}/pagehand.js"; ${configure}`,
  },
];

/** Names that survive minifying, and occur only in Zod and in the sandbox's worker. */
const UNWANTED = { Zod: "$ZodError", "the sandbox": "QTS_NewRuntime" };

function report(label: string, figure: string, met: boolean): void {
  console.log(`${label.padEnd(60)}${figure}${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

async function serveBundle(body: string, script: string): ReturnType<typeof listen> {
  const { outputFiles } = await build({
    stdin: { contents: script, resolveDir: process.cwd() },
    outdir: "/",
    bundle: true,
    splitting: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2022",
  });
  return listen((request, response) => {
    const file = outputFiles.find(({ path }) => path === request.url);
    response.writeHead(200, { "content-type": file ? "text/javascript" : "text/html" });
    response.end(file?.text ?? `${body}<script type="module" src="/stdin.js"></script>`);
  });
}

const browser = await launchBrowser();
for (const { label, budgets, body, script } of CASES) {
  const site = await serveBundle(body, script);
  const page = await browser.newPage();
  const fetched: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    if (response.url().endsWith(".js")) fetched.push(response.body());
  });
  const measure = async (moment: string, budget = 0): Promise<void> => {
    const files = await Promise.all(fetched);
    const kB = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0) / 1000;
    const figure = `${kB.toFixed(1)} kB gzipped in ${files.length} files (at most ${budget})`;
    report(`${label}: ${moment}`, figure, kB <= budget);
  };

  await page.goto(site.url, { waitUntil: "networkidle" });
  await measure("page load", budgets[0]);
  if (label === "Client") await page.getByRole("button").click();
  else {
    await page.getByRole("textbox").fill("Add");
    await page.keyboard.press("Enter");
  }
  await page.getByText("The sum is 5.").waitFor();
  // A chunk that the turn asked for may still be on its way.
  await page.waitForTimeout(500);
  await measure("after a turn with a call", budgets[1]);

  const code = Buffer.concat(await Promise.all(fetched));
  for (const [name, mark] of Object.entries(UNWANTED))
    report(`${label}: loads ${name}`, code.includes(mark) ? "yes" : "no", !code.includes(mark));
  await page.close();
  await site.close();
}
await browser.close();
await agent.close();
