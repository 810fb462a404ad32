// Keeps each folder of src/ to what it may import. Biome checks that no files import in a circle.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";

const SHARED = ["base", "protocol", "schema", "functions"];

/** A view has the public client and the page's helpers, but none of the client's workings. */
const VIEW = [
  ...SHARED,
  "index.ts",
  "client/agent-client.ts",
  "client/define-registry.ts",
  "client/events.ts",
  "client/options.ts",
  "client/snapshot.ts",
  "client/page",
  "client/tab/readiness.ts",
];

const SERVER = [...SHARED, "catalog", "server/base"];
const MODEL = [...SERVER, "server/models/model.ts", "server/models/user-text.ts"];
const TURN = [...MODEL, "server/turn", "server/files/file-store.ts"];
const DOCS = ["server/search", "server/help", "server/meaning"];
const STEP = [...TURN, ...DOCS, "server/quotas", "server/tools", "server/files"];
const LOOP = [...STEP, "server/context", "server/loop"];

/** By folder or file, what it may import besides itself. The longest name that matches counts. */
const LAYERS = {
  base: [],
  protocol: ["base"],
  schema: ["base", "protocol"],
  functions: ["base", "protocol", "schema"],
  catalog: SHARED,
  sandbox: SHARED,
  client: [...SHARED, "sandbox"],
  "index.ts": [...SHARED, "client"],

  form: [...SHARED, "catalog/schema-facts.ts"],
  "page-control": VIEW,
  openapi: VIEW,
  element: [...VIEW, "form", "page-control", "openapi"],
  bindings: [...VIEW, "element"],
  react: [...VIEW, "element", "bindings"],
  vue: [...VIEW, "element", "bindings"],
  devtools: [...VIEW, "catalog", "form"],
  webmcp: VIEW,
  console: [...VIEW, "element"],

  "server/base": SHARED,
  "server/search": SERVER,
  "server/models": SERVER,
  "server/models/local": [...SERVER, "server/search", "server/models"],
  "server/models/resolve-model.ts": [...SERVER, "server/models", "server/models/local"],
  "server/models/resolve-embedder.ts": [...SERVER, "server/models", "server/models/local"],
  "server/turn": TURN,
  "server/files": [...TURN, "server/quotas"],
  "server/store": TURN,
  // It must know Pagehand's own tools by name, to tell their calls from the app's.
  "server/store/ledger": [
    ...TURN,
    "server/store",
    "server/search",
    "server/tools",
    "server/help/addresses.ts",
    "server/context/cleared-results.ts",
    "server/context/file-views.ts",
  ],
  "server/quotas": TURN,
  "server/help": [...TURN, "server/search", "server/files/decode-text.ts"],
  "server/tools": [...TURN, ...DOCS, "server/quotas/throttle.ts"],
  "server/meaning": [...TURN, "server/search", "server/models/embedder.ts"],
  "server/mcp": [...TURN, "server/tools"],
  "server/settings": [...TURN, "server/models", "server/tools", "server/mcp", "server/help"],
  "server/context": STEP,
  "server/loop": LOOP,
  "server/runner": LOOP,
  "server/engine": [...LOOP, "server/settings/settings.ts", "server/runner", "server/files"],
  "server/http": [
    ...TURN,
    "server/quotas",
    "server/runner",
    "server/engine",
    "server/files",
    "server/context/plan-files.ts",
  ],
  "server/console": [...SHARED, "server", "client/snapshot.ts"],
  // These give the owner a turn's messages as the client has them.
  "server/turn-end.ts": [...SHARED, "server", "client/snapshot.ts"],
  "server/turn-messages.ts": [
    ...SHARED,
    "server",
    "client/snapshot.ts",
    "client/turn/call-part.ts",
    "client/turn/turn-record.ts",
  ],
  server: SHARED,

  testing: [...SHARED, "index.ts", "server"],
  cli: [...SHARED, "index.ts", "server", "testing", "openapi"],
};

/** Only those who name it may import it. */
const SEALED = "server/models/local";

const isWithin = (path, layer) => path === layer || path.startsWith(`${layer}/`);

function problemsOf(file) {
  const [layer] = Object.keys(LAYERS)
    .filter((name) => isWithin(file, name))
    .sort((a, b) => b.length - a.length);
  const isNewServerFolder = layer === "server" && file.split("/").length > 2;
  if (!layer || isNewServerFolder) return [`src/${file} is in no layer.`];

  const allowed = [layer, ...LAYERS[layer]];
  const imports = readFileSync(`src/${file}`, "utf8").matchAll(/(?:from |import[ (])"(\.[^"]+)"/g);
  return Array.from(imports, ([, path]) => posix.join(file, "..", path).replace(/\.js$/, ".ts"))
    .filter((target) =>
      isWithin(target, SEALED)
        ? !allowed.includes(SEALED)
        : !allowed.some((name) => isWithin(target, name)),
    )
    .map((target) => `src/${file} may not import src/${target}.`);
}

const problems = readdirSync("src", { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"))
  .flatMap(problemsOf);
if (problems.length > 0) {
  console.error(`${problems.join("\n")}\nThe layers are in scripts/check-layers.js.`);
  process.exitCode = 1;
}
