// Makes a node as short as it can be without losing what it says.
import type { PageNode } from "./page-node.js";
import { joinCells } from "./page-text.js";
import { CELL_ROLES, CONTROL_ROLES, NAMED_BY_CONTENT } from "./roles.js";

/** Without a name or a state, these only wrap their children. */
const WRAPPERS = new Set(
  "generic list group region figure banner main search contentinfo".split(" "),
);

/** These are worth a line only to keep several children together. */
const GROUPS = new Set(["listitem", "article"]);

/** The most characters of text that are joined into one value or cell. */
const JOINED_LENGTH = 300;

/** The most characters of text that serve as the name of a control that has none. */
const NAME_LENGTH = 80;

const isTextLine = (node: PageNode) => node.role === "text";

export function joinTexts(nodes: PageNode[]): string {
  return nodes
    .filter(isTextLine)
    .map(({ value }) => value)
    .join(" ");
}

export function controlsIn(nodes: PageNode[]): PageNode[] {
  return nodes.flatMap((node) => {
    if (node.isControl || node.role === "menu" || node.role === "group") return node;
    return controlsIn(node.children);
  });
}

/** A row is one line of its cells' texts, and its controls go beneath it. */
function condenseRow(row: PageNode): void {
  const cells: string[] = [];
  row.children = row.children.flatMap((cell) => {
    if (!CELL_ROLES.has(cell.role)) return cell;
    const text = joinTexts(cell.children) || cell.name;
    const isPlain = !cell.isControl && cell.states.length === 0 && text.length <= JOINED_LENGTH;
    cells.push(isPlain ? text : "");
    return isPlain ? cell.children.filter((child) => !isTextLine(child)) : foldText(cell);
  });
  while (cells.at(-1) === "") cells.pop();
  row.value = joinCells(cells);
}

/** Puts a node's text on its own line, where it has nothing but a short text. */
function foldText(node: PageNode): PageNode {
  if (node.value || !node.children.every(isTextLine)) return node;
  const text = joinTexts(node.children);
  const isName = node.isControl && !node.name && text.length <= NAME_LENGTH;
  if (text.length > JOINED_LENGTH || (node.children.length > 1 && !isName)) return node;
  if (isName) node.name = text;
  else if (text !== node.name) node.value = text;
  node.children = [];
  return node;
}

/** An icon before a clickable text only decorates it. One after it may be an action of its own. */
function dropLeadingIcon(node: PageNode): void {
  const [icon, text, ...rest] = node.children;
  if (!icon || !text || rest.length > 0 || !isTextLine(text) || isTextLine(icon)) return;
  const isPlain = icon.states.every((state) => /^(?:hint|color|box)=/.test(state));
  if (isPlain && !CONTROL_ROLES.has(icon.role) && icon.children.length === 0 && !icon.name)
    node.children = [text];
}

/** A click on a lone control reaches what is around it too, which so needs no ref of its own. */
function onlyWrapsControl({ name, states, children: [child, ...rest] }: PageNode): boolean {
  const isOnlyClickable = !name && states.join() === "clickable";
  return (
    isOnlyClickable && rest.length === 0 && child !== undefined && CONTROL_ROLES.has(child.role)
  );
}

/** What takes a node's place: itself, its children, or nothing. */
export function condense(node: PageNode): PageNode[] {
  const { role } = node;
  if (onlyWrapsControl(node)) Object.assign(node, { isControl: false, states: [] });
  else if (node.isControl) dropLeadingIcon(node);
  // A cell is left for its row.
  if (CELL_ROLES.has(role)) return [node];
  if (role === "row") condenseRow(node);

  if (NAMED_BY_CONTENT.has(role)) {
    // `aria-label` may say something else than the text that shows, such as a cart's count.
    const shown = joinTexts(node.children);
    const isInName = node.children.every((child) => node.name.includes(child.value));
    if (!isInName && shown.length <= JOINED_LENGTH) node.value = shown;
    node.children = controlsIn(node.children);
    if (role === "heading" && node.children[0]?.name === node.name) node.name = "";
    return node.isControl || node.name || node.children.length > 0 ? [node] : [];
  }

  const isBare = !node.isControl && !node.name && !node.value && node.states.length === 0;
  if (isBare && (node.children.length === 0 || WRAPPERS.has(role))) return node.children;
  if (isBare && GROUPS.has(role) && node.children.length === 1) return node.children;
  return [foldText(node)];
}
