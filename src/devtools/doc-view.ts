import { html, type TemplateResult } from "lit";

/** A code span, an escaped character, or a bar between two cells. */
const INLINE = /(?<!`)(`+)(?!`)(.+?)\1(?!`)|\\([^\p{L}\p{N}\s])|\|/gu;
const BLOCK = /^(`{3,})\w*\n(.*?)\n\1$|(?:^[^\n]+\n?)+/gms;

type Inline = (string | TemplateResult)[];

/**
 * Shows a page that `src/catalog` generated. Those escape all of the app's text and use only
 * headings, lists, tables and code, so nothing here can make a link or load anything.
 */
export function docView(markdown: string): TemplateResult {
  const blocks = Array.from(markdown.matchAll(BLOCK), ([text, fence, code]) =>
    fence ? html`<pre>${code}</pre>` : block(text.trimEnd().split("\n")),
  );
  return html`<div class="doc">${blocks}</div>`;
}

function block(lines: string[]): TemplateResult {
  const [first = "", , ...rows] = lines;
  if (first.startsWith("#")) return html`<h4>${inline(first.replace(/^#+ /, ""))}</h4>`;
  if (first.startsWith("- "))
    return html`<ul>${lines.map((line) => html`<li>${inline(line.slice(2))}</li>`)}</ul>`;
  if (!first.startsWith("|")) return html`<p>${inline(lines.join("\n"))}</p>`;
  const cellsOf = (line: string): Inline[] => cells(line).slice(1, -1);
  return html`<div class="table" tabindex="0"><table>
    <thead><tr>${cellsOf(first).map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${cellsOf(row).map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

function inline(text: string): Inline {
  return cells(text).flatMap((cell, index) => (index > 0 ? ["|", ...cell] : cell));
}

function cells(line: string): Inline[] {
  let cell: Inline = [];
  const all = [cell];
  let end = 0;
  for (const { 0: match, 2: code, 3: escaped, index } of line.matchAll(INLINE)) {
    cell.push(line.slice(end, index));
    end = index + match.length;
    if (match === "|") {
      cell = [];
      all.push(cell);
    } else cell.push(escaped ?? html`<code>${code?.replaceAll("\\|", "|")}</code>`);
  }
  cell.push(line.slice(end));
  return all;
}
