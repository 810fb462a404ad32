#!/usr/bin/env node
import { readFileSync, statSync } from "node:fs";
import { Command } from "commander";
import { parse } from "dotenv";
import { toError } from "../base/to-error.js";
import { consoleFlags } from "./console-flags.js";
import { evalFlags } from "./eval/eval-flags.js";
import { readTextFile } from "./read-text-file.js";
import { serveFlags } from "./serve-flags.js";

function loadEnvironment(): void {
  // A folder of that name is often a Python environment.
  const hasFile = statSync(".env", { throwIfNoEntry: false })?.isDirectory() === false;
  // Not Node's `parseEnv`, which in Node 20 loses the variable that follows a line of spaces.
  const fromFile = hasFile ? parse(readTextFile(".env")) : {};
  for (const [name, value] of Object.entries(fromFile)) process.env[name] ||= value;
  // A template's `PAGEHAND_MODEL=` means that it isn't set.
  for (const [name, value] of Object.entries(process.env)) {
    if (name.startsWith("PAGEHAND_") && !value) delete process.env[name];
  }
}

const { version } = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);
const program = new Command("pagehand")
  .description("A self-hosted agent for web apps.")
  .version(version);

const serveCommand = program
  .command("serve")
  .description("run the agent's server")
  .action(async (flags) => (await import("./serve.js")).serve(flags));
for (const option of serveFlags()) serveCommand.addOption(option);

const evalCommand = program
  .command("eval")
  .description("measure how well a model picks an app's functions")
  .argument("<file>", "the cases, in YAML or JSON")
  .action(async (file, flags) => (await import("./eval/evaluate.js")).evaluate(file, flags));
for (const option of evalFlags()) evalCommand.addOption(option);

const consoleCommand = program
  .command("console")
  .description("open the owner's console for a database, on this machine")
  .action(async (flags) => (await import("./open-console.js")).openConsole(flags));
for (const option of consoleFlags()) consoleCommand.addOption(option);

try {
  loadEnvironment();
  await program.parseAsync();
} catch (error) {
  console.error(`pagehand: ${toError(error).message}`);
  process.exitCode = 1;
}
// A config module may have left connections of its own open.
process.stdout.write("", () => process.exit());
