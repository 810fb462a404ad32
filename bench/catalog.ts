// Search recall, prompt size and registration time with large catalogs.
// Usage: npx tsx bench/catalog.ts <data folder> [embedding model, such as local]
import { AgentClient, defineRegistry, type FunctionDeclaration } from "../src/index.js";
import { createTestAgent, type ScriptedRequest, scriptedModel } from "../src/testing/index.js";
import { distinctFunctions, loadBfcl } from "./bfcl.js";
import { countRequestTokens, countToolTokens } from "./count-request-tokens.js";
import { loadGithubTools } from "./github-tools.js";

interface Question {
  message: string;
  answer: string | undefined;
}

const [dataFolder, embeddings] = process.argv.slice(2);
if (!dataFolder) throw new Error("Usage: npx tsx bench/catalog.ts <data folder> [embeddings]");

const LEAST_RECALL = embeddings
  ? { live_multiple: 97.5, live_simple: 95 }
  : { live_multiple: 93, live_simple: 0 };

function report(label: string, figure: string, target?: { text: string; met: boolean }): void {
  const verdict = target ? `  (${target.text}: ${target.met ? "met" : "MISSED"})` : "";
  console.log(`${label.padEnd(60)}${figure}${verdict}`);
  if (target && !target.met) process.exitCode = 1;
}

function register(client: AgentClient, functions: FunctionDeclaration[]): void {
  const registry = defineRegistry({ name: "Benchmark" });
  client.addRegistry(registry);
  for (const { name: path, description, parameters } of functions) {
    const [group = "", name = ""] = path.split(".");
    registry
      .createGroup({ name: group })
      .register({ name, description, parameters, handler: () => null });
  }
}

/** The first model request of a new conversation, for each question. */
async function ask(
  functions: FunctionDeclaration[],
  questions: Question[],
): Promise<ScriptedRequest[]> {
  const model = scriptedModel(() => "Done.");
  // The first question waits until the whole catalog is embedded.
  const limits = { embeddingMs: 600_000 };
  const { client, close } = createTestAgent({ model, embeddings, limits });
  register(client, functions);
  for (const { message } of questions) {
    client.newConversation();
    await client.sendMessage(message);
  }
  await close();
  return model.requests;
}

function reportRecall(
  label: string,
  questions: Question[],
  sent: ScriptedRequest[],
  least = 0,
): void {
  const found = questions.filter(({ answer }, index) => {
    const user = sent[index]?.messages[0];
    const matches = user?.role === "user" ? (user.matches ?? "") : "";
    const offered: string[] = matches.match(/^[\w-]+\.[\w-]+(?=\()/gm) ?? [];
    return answer !== undefined && offered.slice(0, 10).includes(answer);
  });
  const percent = (100 * found.length) / questions.length;
  report(
    `Recall at 10, ${label}`,
    `${percent.toFixed(1)}% (${found.length} of ${questions.length})`,
    least > 0 ? { text: `at least ${least}%`, met: percent >= least } : undefined,
  );
}

function reportTokens(
  functions: FunctionDeclaration[],
  sent: ScriptedRequest[],
  most: number,
): void {
  const sizes = sent.map(countRequestTokens);
  const largest = Math.max(...sizes);
  report(
    `Tokens in the first request, ${functions.length} functions`,
    `median ${median(sizes)}, largest ${largest}`,
    { text: `each at most ${most}`, met: largest <= most },
  );
  report("  the same functions as plain tools", `${countToolTokens(functions)}`);
}

/** `count` functions: those given, and then copies of them in groups of their own. */
function repeatTo(functions: FunctionDeclaration[], count: number): FunctionDeclaration[] {
  const copies = Array.from({ length: Math.ceil(count / functions.length) }, (_, copy) =>
    functions.map((fn) => ({ ...fn, name: copy ? fn.name.replace(".", `${copy}.`) : fn.name })),
  );
  return copies.flat().slice(0, count);
}

/** From an empty client to a catalog that is ready to send. */
function timeRegistration(functions: FunctionDeclaration[]): number {
  const client = new AgentClient({ baseUrl: "http://localhost" });
  const start = performance.now();
  register(client, functions);
  const count = client.getRegisteredFunctions().length;
  const ms = performance.now() - start;
  client.destroy();
  if (count !== functions.length) throw new Error(`${count} of ${functions.length} registered.`);
  return ms;
}

/** Both sizes hold the same mix of schemas, and take turns so that load affects them alike. */
function reportRegistration(functions: FunctionDeclaration[]): void {
  const small = functions.slice(0, 200);
  const large = repeatTo(small, 2000);
  const rounds = Array.from({ length: 31 }, () => ({
    // Ten runs, so that both sizes pay for as much garbage collection.
    small: Array.from({ length: 10 }, () => timeRegistration(small)).reduce((a, b) => a + b) / 10,
    large: timeRegistration(large),
  }));
  const ratio = median(rounds.map((round) => round.large / round.small));
  const ms = (size: "small" | "large"): string => median(rounds.map((one) => one[size])).toFixed(1);
  report(
    "Registering 2000 functions against 200",
    `${ratio.toFixed(1)} times (${ms("large")} ms, ${ms("small")} ms)`,
    { text: "at most 12", met: ratio <= 12 },
  );
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

for (const set of ["live_multiple", "live_simple"] as const) {
  const cases = loadBfcl(dataFolder, set);
  const functions = distinctFunctions(cases);
  const questions = cases.map(({ message, answers }) => ({ message, answer: answers[0]?.name }));
  const sent = await ask(functions, questions);
  reportRecall(`BFCL ${set} (${functions.length} functions)`, questions, sent, LEAST_RECALL[set]);
  if (set !== "live_multiple") continue;
  reportTokens(functions, sent, 5000);
  if (embeddings) continue;
  const many = repeatTo(functions, 2000);
  reportTokens(many, await ask(many, questions), 6000);
  reportRegistration(functions);
}

// These come with no requests, so each tool's title, which isn't registered, stands in for one.
const tools = loadGithubTools(dataFolder).map((tool) => ({ ...tool, name: `github.${tool.name}` }));
const titles = tools.map(({ title, name }) => ({ message: title, answer: name }));
reportRecall(
  `GitHub tools by their titles (${tools.length} functions)`,
  titles,
  await ask(tools, titles),
);
