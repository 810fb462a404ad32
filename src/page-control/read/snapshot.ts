import type { PageNode } from "./page-node.js";
import { cutText, quote, quoteIfNeeded } from "./page-text.js";
import { readTree } from "./read-tree.js";
import { refOf } from "./refs.js";

/** Parts of a page that the model may want to read alone, or to point at. */
const PART_ROLES = new Set(
  "alertdialog dialog form grid iframe region table tabpanel tree treegrid".split(" "),
);

const NAME_LENGTH = 300;

/** A field's value is cut here, unless the field is read by its ref. */
export const VALUE_LENGTH = 1000;

/** One line of a reading. It gets its ref only when it is printed. */
export interface Line {
  node: PageNode;
  parent: Line | undefined;
  depth: number;
  /** All that it says, such as `textbox "Name" [required]: Ada`. Compare these to find changes. */
  text: string;
}

function headOf({ role, name, states }: PageNode): string {
  let head = name ? `${role} ${quote(cutText(name, NAME_LENGTH))}` : role;
  for (const state of states) head += ` [${state}]`;
  return head;
}

function tailOf({ value }: PageNode): string {
  return value ? `: ${quoteIfNeeded(cutText(value, VALUE_LENGTH))}` : "";
}

export function toLines(nodes: PageNode[], parent?: Line, lines: Line[] = []): Line[] {
  for (const node of nodes) {
    const depth = parent ? parent.depth + 1 : 0;
    const line = { node, parent, depth, text: headOf(node) + tailOf(node) };
    lines.push(line);
    toLines(node.children, line, lines);
  }
  return lines;
}

/** All that shows in `root` now, in order, and cut to no budget. */
export function takeSnapshot(root: Element = document.documentElement): Line[] {
  return toLines(readTree(root, false));
}

export function needsRef({ isControl, role, states }: PageNode): boolean {
  return isControl || PART_ROLES.has(role) || states.includes("drawing");
}

/** A line as the model reads it, without its indent: `- button "Save" [disabled] [ref=e12]`. */
export function printLine({ node }: Line, withRef = needsRef(node)): string {
  const ref = withRef ? ` [ref=${refOf(node.element)}]` : "";
  const tail = tailOf(node) || (node.children.length > 0 ? ":" : "");
  return `- ${headOf(node)}${ref}${tail}`;
}
