import type { FunctionDeclaration } from "../protocol/catalog.js";
import { callExample } from "./call-example.js";
import { plainText } from "./markdown.js";
import type { Block } from "./paginate.js";
import { schemaTable } from "./schema-table.js";

/** A function's Markdown page. `scripts` is whether the page that offers it runs scripts. */
export function functionPage(fn: FunctionDeclaration, scripts: boolean): Block[] {
  const parameters = schemaTable(fn.parameters);
  const result = paragraph(fn.returns?.description ?? fn.returns?.schema?.description);
  const resultTable = fn.returns?.schema ? schemaTable(fn.returns.schema) : [];
  const sections = [
    [`# ${plainText(fn.name)}`],
    paragraph(fn.description),
    fn.readOnly ? ["Read-only: it changes nothing."] : [],
    fn.requiresApproval ? ["Asks approval: the app asks the user before each call runs."] : [],
    ["## Parameters"],
    paragraph(fn.parameters.description),
    parameters.length > 0 ? parameters : ["None are declared."],
    result.length + resultTable.length > 0 ? ["## Returns"] : [],
    result,
    resultTable,
    [`## Example\n\n${callExample(fn, scripts && !fn.server)}`],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => [...lines, ""])
    .map((text) => ({ text }));
}

function paragraph(text = ""): string[] {
  const trimmed = text.trim();
  return trimmed ? trimmed.split(/\r\n?|\n/).map((line) => plainText(line)) : [];
}
