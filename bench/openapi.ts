// How much of real OpenAPI documents becomes functions, what they cost the model, and whether their
// requests are those of another library, openapi-fetch.
// Usage: npx tsx bench/openapi.ts <data folder> [more documents…]
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { exampleValue } from "../src/catalog/example-value.js";
import type { Untyped } from "../src/functions/agent-function.js";
import type { Registry } from "../src/index.js";
import { fromOpenApi } from "../src/openapi/index.js";
import { createTestAgent, scriptedModel } from "../src/testing/index.js";
import { countRequestTokens } from "./count-request-tokens.js";
import { compareWithPeer, listOperations } from "./openapi-peer.js";

const [dataFolder, ...moreFiles] = process.argv.slice(2);
if (!dataFolder) throw new Error("Usage: npx tsx bench/openapi.ts <data folder> [more documents…]");

const BASE_URL = "https://api.example";
const QUESTIONS = [
  "Post 'hello' in the general channel",
  "Ban this user from the guild",
  "Make a role called Moderators and give it to Ann",
  "Which webhooks does this channel have?",
  "Schedule an event for Friday at eight",
  "What can you do?",
];

function report(label: string, figure: string, met = true): void {
  console.log(`${label.padEnd(56)}${figure}${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

const totals = { operations: 0, registered: 0, compared: 0, same: 0, refused: 0, uncovered: 0 };

/** Registers a document, calls each function with all its arguments, and compares the request. */
async function measure(file: string): Promise<{ registry: Registry; operations: number }> {
  const document = JSON.parse(readFileSync(file, "utf8"));
  const operations = listOperations(document);
  let sent: Request | undefined;
  const registry = await fromOpenApi(document, {
    baseUrl: BASE_URL,
    requiresApproval: false,
    onWarning: (message) => console.log(`  ${basename(file)}: ${message}`),
    async fetch(url, init) {
      sent = new Request(url, init);
      return new Response(null, { status: 204 });
    },
  });
  totals.operations += operations.length;
  totals.registered += registry.listFunctions().length;

  for (const { name, description, parameters } of registry.listFunctions()) {
    const operation = operations.find(({ method, path }) =>
      description.replace(/\)$/, "").endsWith(`${method} ${path}`),
    );
    if (!operation) throw new Error(`${name} is no operation of ${file}.`);
    const { definition } = registry.find(name) ?? {};
    const args = withAwkwardTexts(exampleValue(parameters, undefined, "all").value);
    const context = {
      signal: new AbortController().signal,
      getAttachment: async () => new File(["bytes"], "a.bin"),
    };
    sent = undefined;
    // The handler itself, since a made-up value needn't match its pattern to be written.
    await definition?.handler(args, () => {}, context).catch(() => {});
    const request = sent as Request | undefined;
    if (!request) {
      totals.refused++;
      console.log(`  ${basename(file)}: ${name} sent nothing for ${JSON.stringify(args)}`);
      continue;
    }
    const differences = await compareWithPeer(operation, args, request);
    if (!differences) totals.uncovered++;
    else totals.compared++;
    if (differences?.length === 0) totals.same++;
    for (const difference of differences ?? [])
      console.log(`  ${basename(file)}: ${name}: ${difference}`);
  }
  return { registry, operations: operations.length };
}

/** Gives every text characters that need encoding, and every list a second item. */
function withAwkwardTexts(value: unknown): Untyped {
  if (typeof value === "string") return `${value} é&=?/#`;
  if (Array.isArray(value)) return [...value, ...value].map(withAwkwardTexts);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withAwkwardTexts(item)]),
  );
}

async function firstRequestTokens(registry: Registry): Promise<number[]> {
  const model = scriptedModel(() => "Done.");
  const { client, close } = createTestAgent({ model, client: { registry } });
  for (const question of QUESTIONS) {
    client.newConversation();
    await client.sendMessage(question);
  }
  await close();
  return model.requests.map(countRequestTokens);
}

async function reportDocument(file: string, label: string, mostTokens = Infinity): Promise<void> {
  const { registry, operations } = await measure(file);
  const count = registry.listFunctions().length;
  report(`${label}: registered`, `${count} of ${operations}`, count === operations);
  const tokens = await firstRequestTokens(registry);
  const largest = Math.max(...tokens);
  report(
    `${label}: tokens in the first request`,
    `${Math.min(...tokens)} to ${largest}`,
    largest < mostTokens,
  );
}

function reportTotals(): void {
  const { operations, registered, compared, same, refused, uncovered } = totals;
  const percent = (100 * registered) / operations;
  report(
    "Operations registered",
    `${registered} of ${operations} (${percent.toFixed(1)}%)`,
    percent >= 99,
  );
  report("Requests that match the peer's", `${same} of ${compared}`, same === compared);
  report("  calls that the peer has no rule for", `${uncovered}`);
  report("  calls that sent nothing", `${refused}`, refused === 0);
}

const examples = join(dataFolder, "openapi/readme-examples");
for (const file of readdirSync(examples, { recursive: true }).map(String).sort()) {
  if (file.endsWith(".json")) await measure(join(examples, file));
}
await reportDocument(join(dataFolder, "openapi/discord/openapi.json"), "Discord", 5_000);
reportTotals();

for (const file of moreFiles) await reportDocument(file, basename(file));
if (moreFiles.length > 0) reportTotals();
