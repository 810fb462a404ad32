// This runs the built command, so it needs `npm run build` first.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCommand } from "../support/command.js";
import { serveApi } from "./start-api.js";

test("pagehand eval takes a document as its functions, and never calls the API", async () => {
  const api = await serveApi();
  const folder = mkdtempSync(join(tmpdir(), "pagehand-openapi-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const testing = new URL("../../dist/testing/index.js", import.meta.url).href;
  const files = {
    "api.yaml": `\uFEFFopenapi: 3.0.3
servers: [{ url: "${api.url}" }]
paths:
  /orders: { get: { operationId: list } }
  /orders/{id}: { delete: { operationId: cancel } }
`.replaceAll("\n", "\r\n"),
    "cases.yaml": `functions: ./api.yaml
cases:
  - request: Cancel my last order
    calls: [{ name: orders.cancel, arguments: { id: "7" } }]
`,
    "bare.yaml": "functions: ./api.yaml\ncases: [{ request: Cancel, calls: cancel }]",
    "config.mjs": `import { call, scriptedModel } from ${JSON.stringify(testing)};
      export default { model: scriptedModel([call("orders.list"), call("orders.cancel", { id: "7" }), "Done."]) };`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);

  const flags = ["--config", "config.mjs", "--json"];
  const command = runCommand(["eval", "cases.yaml", ...flags], { cwd: folder });
  expect(await command.exited).toBe(0);
  expect(JSON.parse(command.printed.stdout).rightArguments.share).toBe(1);
  expect(api.requests).toEqual([]);

  const mistaken = runCommand(["eval", "bare.yaml", ...flags], { cwd: folder });
  expect(await mistaken.exited).not.toBe(0);
  expect(mistaken.printed.stderr).toContain('Write "orders.cancel"');
});
