import { runInNewContext } from "node:vm";
import { type AnyNode, type Program, parse } from "acorn";
import { transform } from "sucrase";
import { isObject } from "../../base/json.js";
import { shorten } from "../../base/text.js";
import { describeChange, survivesParsing } from "../../schema/exact-numbers.js";

const MAX_CHARACTERS = 100_000;
const PARSE_MS = 1000;
/** Names the function or value that a script gave no name. */
const ENTRY = "$pagehandEntry";

const TOO_DEEP = "The script nests too deeply to be parsed within the limit of 1 s. Simplify it.";
const NO_TIME_LEFT =
  "Not run: a step's scripts share 1 s of parsing, and it is spent. Send this one again, alone.";

/** The time that parsing has taken. A step's scripts share one. */
export interface ParseClock {
  spentMs: number;
}

export type PreparedScript = { code: string } | { error: string };

/** Replaces `start` to `end` with `text`. */
type Edit = [start: number, end: number, text: string];

/**
 * Turns a script as a model wrote it into the body of an async function, in JavaScript, with every
 * line where it was. It parses the script and never runs it.
 */
export function prepareScript(source: string, clock: ParseClock = { spentMs: 0 }): PreparedScript {
  if (source.length > MAX_CHARACTERS) {
    return { error: "The script is over the limit of 100,000 characters. Send a shorter one." };
  }
  const text = stripFence(source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
  if (!text.trim()) return { error: "The script is empty." };
  const timeout = Math.floor(PARSE_MS - clock.spentMs);
  if (timeout <= 0) return { error: NO_TIME_LEFT };

  const start = performance.now();
  try {
    // Sucrase backtracks, for minutes on a few dozen nested arrows. Only `vm` can interrupt it.
    return runInNewContext("work()", { work: () => toBody(read(text)) }, { timeout });
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT")
      return { error: explain(error) };
    clock.spentMs = PARSE_MS;
    return { error: timeout === PARSE_MS ? TOO_DEEP : NO_TIME_LEFT };
  } finally {
    clock.spentMs += performance.now() - start;
  }
}

function stripFence(text: string): string {
  const opening = /^(\s*)(`{3,}|~{3,})(?:[ \t]*[\w-]+[ \t]*(?=\n))?/.exec(text);
  if (!opening) return text;
  const [whole, blank = "", fence = ""] = opening;
  const rest = text.slice(whole.length).trimEnd();
  return blank + (rest.endsWith(fence) ? rest.slice(0, -fence.length) : rest);
}

interface Parsed {
  code: string;
  program: Program;
}

function read(text: string): Parsed {
  try {
    return parseTypeScript(text);
  } catch (error) {
    // A function with no name isn't a valid statement, so try it again as the default export.
    const lines = text.split("\n");
    const index = (lineOf(error) ?? 0) - 1;
    if (!/^\s*(async\s+)?function\s*\(/.test(lines[index] ?? "")) throw error;
    return parseTypeScript(lines.with(index, `export default ${lines[index]}`).join("\n"));
  }
}

function parseTypeScript(text: string): Parsed {
  const { code } = transform(text, {
    transforms: ["typescript"],
    disableESTransforms: true,
    keepUnusedImports: true,
  });
  // Sucrase lets many syntax errors through, and gives no tree.
  const program = parse(code, {
    ecmaVersion: "latest",
    locations: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    allowImportExportEverywhere: true,
    allowHashBang: false,
  });
  return { code, program };
}

function toBody({ code, program }: Parsed): PreparedScript {
  const nodes = descendants(program);
  const lines = nodes.filter(isImport).map((node) => node.loc?.start.line ?? 1);
  if (lines.length > 0) {
    return {
      error: `Line ${Math.min(...lines)}: A script can't import anything. Remove the import: rtcAgent is already a global.`,
    };
  }
  for (const node of nodes) {
    const literal = changedNumber(node);
    if (literal)
      return { error: `Line ${node.loc?.start.line}: Not run: ${describeChange(literal)}` };
  }
  const edits = [
    ...returnResult(code, program, nodes),
    ...nodes.flatMap(markLines),
    ...dropExports(program),
  ];
  return { code: applyEdits(code, edits) };
}

/** The line breaks of replaced text stay, so that every line keeps its number. */
function applyEdits(code: string, edits: Edit[]): string {
  let body = "";
  let position = 0;
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    body += code.slice(position, start) + text + code.slice(start, end).replace(/[^\n]/g, "");
    position = end;
  }
  return body + code.slice(position);
}

function descendants(program: Program): AnyNode[] {
  const nodes: AnyNode[] = [program];
  for (const node of nodes) {
    for (const child of Object.values(node).flat()) {
      if (isObject(child) && typeof child.type === "string")
        nodes.push(child as unknown as AnyNode);
    }
  }
  return nodes;
}

function isImport(node: AnyNode): boolean {
  if (node.type === "MetaProperty") return node.meta.name === "import";
  return "source" in node && Boolean(node.source);
}

/** A number literal in decimal, if the engine would round it. */
function changedNumber(node: AnyNode): string | undefined {
  if (node.type !== "Literal" || typeof node.value !== "number") return undefined;
  const written = (node.raw ?? "").replaceAll("_", "");
  const decimal = /^0[box]/i.test(written) ? BigInt(written).toString() : written;
  return survivesParsing(decimal) ? undefined : decimal;
}

/**
 * QuickJS records no position for declarations, `return`, `if` or loops, and would blame an earlier
 * line for their errors. It does for an expression statement, so an idle one goes before each.
 */
function markLines(node: AnyNode): Edit[] {
  return statementsIn(node)
    .filter(({ type }) => type !== "ExpressionStatement" && type !== "EmptyStatement")
    .map(({ start }) => [start, start, ";0;"]);
}

function statementsIn(node: AnyNode): AnyNode[] {
  if (node.type === "Program" || node.type === "BlockStatement") return node.body;
  return node.type === "SwitchCase" ? node.consequent : [];
}

function dropExports({ body }: Program): Edit[] {
  return body
    .filter((node) => node.type === "ExportNamedDeclaration")
    .map(({ start, end, declaration }) => [start, declaration?.start ?? end, ""]);
}

/** Returns the default export, the last expression, or a function that is defined but never called. */
function returnResult(code: string, program: Program, nodes: AnyNode[]): Edit[] {
  // A function is called, with `rtcAgent` if it takes a parameter. Any other value is returned.
  const run = (name: string): Edit => [
    program.end,
    program.end,
    `\n;return typeof ${name} !== "function" ? ${name} : ${name}.length ? ${name}(rtcAgent) : ${name}()`,
  ];
  const statements = program.body.filter(({ type }) => type !== "EmptyStatement");

  const exported = statements.find((node) => node.type === "ExportDefaultDeclaration");
  if (exported) {
    const { start, end, declaration } = exported;
    const name = definedFunction(declaration);
    if (name) return [[start, declaration.start, ""], run(name)];
    // Not up to the declaration's own start, which lies inside any parentheses.
    const keywordsEnd = code.indexOf("default", start) + "default".length;
    return [[start, keywordsEnd, `const ${ENTRY} =`], [end, end, ";"], run(ENTRY)];
  }

  const last = statements.at(-1);
  if (last?.type === "ExpressionStatement") {
    const { start, expression } = last;
    if (!isFunction(expression)) return [[start, start, ";0;return "]];
    return [[start, start, `;const ${ENTRY} = `], run(ENTRY)];
  }

  const names = statements.map(definedFunction);
  // A script that only defines functions means its last one, unless one is called `main`.
  const lastDefined = names.every(Boolean) ? names.at(-1) : undefined;
  const entry = names.includes("main") ? "main" : lastDefined;
  const definition = statements[names.indexOf(entry)];
  if (!entry || !definition) return [];
  const isUse = (node: AnyNode): boolean =>
    node.type === "Identifier" &&
    node.name === entry &&
    (node.start < definition.start || node.start >= definition.end);
  return nodes.some(isUse) ? [] : [run(entry)];
}

function isFunction({ type }: AnyNode): boolean {
  return type === "ArrowFunctionExpression" || type === "FunctionExpression";
}

function definedFunction(node: AnyNode): string | undefined {
  if (node.type === "FunctionDeclaration") return node.id?.name;
  if (node.type === "ExportNamedDeclaration" && node.declaration) {
    return definedFunction(node.declaration);
  }
  if (node.type !== "VariableDeclaration") return undefined;
  const { id, init } = node.declarations[0] ?? {};
  return id?.type === "Identifier" && init && isFunction(init) ? id.name : undefined;
}

function lineOf(error: unknown): number | undefined {
  return (error as { loc?: { line: number } }).loc?.line;
}

function explain(error: unknown): string {
  const { message } = error as Error;
  if (/call stack|stack space/.test(message)) return TOO_DEEP;
  const where = lineOf(error) ? `Line ${lineOf(error)}: ` : "";
  return `${where}SyntaxError: ${shorten(message.replace(/ \(\d+:\d+\)$/, ""), 200)}`;
}
