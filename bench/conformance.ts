// Real declarations and the JSON Schema Test Suite, through the public API.
// Usage: npx tsx bench/conformance.ts <data folder>
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Schema, validate } from "@cfworker/json-schema";
import { isObject } from "../src/base/json.js";
import { docPath } from "../src/catalog/doc-path.js";
import { readDoc } from "../src/catalog/read-doc.js";
import type { AgentClient, FunctionDeclaration, Json } from "../src/index.js";
import { isKeyword } from "../src/schema/check-schema.js";
import { call, createTestAgent, scriptedModel } from "../src/testing/index.js";
import { loadBfcl } from "./bfcl.js";
import { loadGithubTools } from "./github-tools.js";

/** From github.com/json-schema-org/JSON-Schema-Test-Suite (MIT). */
interface SuiteGroup {
  description: string;
  schema: Json;
  tests: { description: string; data: Json; valid: boolean }[];
}

/** A case that went wrong. */
interface Miss {
  reason: string;
  label: string;
}

const BATCH = 30;

function report(label: string, total: number, misses: Miss[], least = total): void {
  const passed = total - misses.length;
  const met = total > 0 && passed >= least;
  console.log(`${label}: ${passed} of ${total}  (at least ${least}: ${met ? "met" : "MISSED"})`);
  for (const reason of new Set(misses.map((miss) => miss.reason))) {
    const labels = misses.filter((miss) => miss.reason === reason).map((miss) => miss.label);
    console.log(`  ${reason} (${labels.length})\n${labels.map((one) => `    ${one}`).join("\n")}`);
  }
  if (!met) process.exitCode = 1;
}

/** The arguments of the example on a function's page. */
function documentedArguments(fn: FunctionDeclaration): object | undefined {
  const catalog = { apps: [], groups: [], functions: [fn], scenarios: [], scripts: false };
  const input = /^call_function\((.*)\);$/m.exec(readDoc(catalog, docPath(fn.name)) ?? "")?.[1];
  return input === undefined ? undefined : JSON.parse(input).arguments;
}

/** A client, and a way to have the model make one call in a turn of its own. */
function createCaller(): {
  client: AgentClient;
  callInTurn(
    name: string,
    args: object,
  ): Promise<{ status?: string; code?: string; result?: Json; error?: string }>;
  close(): Promise<void>;
} {
  const model = scriptedModel(({ step, userText }) => {
    const { name, args } = JSON.parse(userText);
    return step === 0 ? call(name, args) : "Done.";
  });
  const { client, close } = createTestAgent({ model });
  return {
    client,
    close,
    async callInTurn(name, args) {
      client.newConversation();
      await client.sendMessage(JSON.stringify({ name, args }));
      return model.requests.at(-1)?.results[0] ?? {};
    },
  };
}

async function checkGithubTools(dataFolder: string): Promise<void> {
  const tools = loadGithubTools(dataFolder);
  const misses: Miss[] = [];
  for (let start = 0; start < tools.length; start += BATCH) {
    const { client, callInTurn, close } = createCaller();
    for (const { name, description, parameters } of tools.slice(start, start + BATCH)) {
      try {
        client.registerFunction(name, (args) => ({ name, args }), { description, parameters });
      } catch (error) {
        misses.push({ reason: "Refused at registration", label: String(error) });
      }
    }
    for (const fn of client.getRegisteredFunctions()) {
      const args = documentedArguments(fn) ?? {};
      const { result, error } = await callInTurn(fn.name, args);
      if (JSON.stringify(result) === JSON.stringify({ name: fn.name, args })) continue;
      misses.push({
        reason: "Its handler didn't get the arguments",
        label: `${fn.name}: ${error}`,
      });
    }
    await close();
  }
  report("GitHub tools that register and are called in a turn", tools.length, misses);
}

/** Whether a schema keeps to the keywords that a declaration may use. */
function isApplicable(schema: unknown): boolean {
  if (!isObject(schema)) return true;
  const { properties, items, additionalProperties, anyOf, oneOf, allOf } = schema;
  const inner = [Object.values(properties ?? {}), items, additionalProperties, anyOf, oneOf, allOf];
  return Object.keys(schema).every(isKeyword) && inner.flat().every(isApplicable);
}

async function checkSuite(dataFolder: string): Promise<void> {
  const folder = join(dataFolder, "json-schema-suite");
  const { client, callInTurn, close } = createCaller();
  const misses: Miss[] = [];
  let total = 0;
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
    const groups: SuiteGroup[] = JSON.parse(readFileSync(join(folder, file), "utf8"));
    for (const { description, schema, tests } of groups) {
      // Notes to the suite's readers, which change no verdict but which a declaration may not hold.
      for (const note of ["$schema", "$comment"]) if (isObject(schema)) delete schema[note];
      if (!isApplicable(schema)) continue;
      total += tests.length;
      const miss = (reason: string, test: SuiteGroup["tests"][number]): void => {
        misses.push({ reason, label: `${file}: ${description}: ${test.description}` });
      };
      const parameters = { type: "object", properties: { value: schema }, required: ["value"] };
      try {
        client.registerFunction("check", () => true, { description, parameters });
      } catch (error) {
        const reason = String(error)
          .replace(/^.*?"check": /, "")
          .replace(/".*" at \S+ /s, "");
        for (const test of tests) miss(`Refused at registration: ${reason}`, test);
        continue;
      }
      for (const test of tests) {
        const { status, code, error } = await callInTurn("check", { value: test.data });
        const accepted = status === "success";
        if (!accepted && code !== "invalid_arguments") miss(`Failed with ${code}`, test);
        else if (accepted === test.valid) continue;
        else if (file === "format.json") miss("A format is enforced, not just noted", test);
        else if (error?.includes("rounded id")) miss("A number may have been rounded", test);
        else miss(accepted ? "Wrongly accepted" : "Wrongly refused", test);
      }
    }
  }
  await close();
  report("JSON Schema Test Suite cases with the suite's verdict", total, misses, 560);
}

function checkExamples(dataFolder: string): void {
  const sets = ["live_multiple", "live_simple", "irrelevance"] as const;
  const all = [
    ...sets.flatMap((set) => loadBfcl(dataFolder, set)).flatMap(({ functions }) => functions),
    ...loadGithubTools(dataFolder),
  ];
  const distinct = [...new Map(all.map((fn) => [JSON.stringify(fn), fn])).values()];
  const misses = distinct.flatMap((fn): Miss[] => {
    const args = documentedArguments(fn);
    if (!args) return [{ reason: "No example", label: fn.name }];
    const { valid } = validate(args, structuredClone(fn.parameters) as Schema, "2020-12");
    return valid ? [] : [{ reason: "An invalid example", label: fn.name }];
  });
  report("BFCL and GitHub declarations whose page has a valid example", distinct.length, misses);
}

const dataFolder = process.argv[2];
if (!dataFolder) throw new Error("Usage: npx tsx bench/conformance.ts <data folder>");
await checkGithubTools(dataFolder);
await checkSuite(dataFolder);
checkExamples(dataFolder);
