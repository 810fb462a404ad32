import { isTag } from "./flat-tree.js";

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Roles that hold a value which a person types or picks. */
export const FIELD_ROLES = words("textbox searchbox combobox spinbutton slider");

/** Roles that a person operates. */
export const CONTROL_ROLES = words(`
  button link checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio
  listbox textbox searchbox combobox spinbutton slider`);

/** Roles that take their name from the text inside them. */
export const NAMED_BY_CONTENT = words(`
  button link checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio
  heading tooltip`);

export const CELL_ROLES = words("cell gridcell columnheader rowheader");

/** Any other role says too little to be worth a line, and counts as `generic`. */
const KNOWN_ROLES = new Set([
  ...CONTROL_ROLES,
  ...NAMED_BY_CONTENT,
  ...CELL_ROLES,
  ...words(`
    alert alertdialog application article banner complementary contentinfo dialog feed figure form
    grid group img list listitem log main menu menubar meter navigation progressbar radiogroup
    region row search status table tablist tabpanel timer toolbar tree treegrid`),
]);

const ROLE_OF_TAG = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    button: "button",
    canvas: "img",
    dialog: "dialog",
    fieldset: "group",
    figure: "figure",
    form: "form",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    iframe: "iframe",
    frame: "iframe",
    img: "img",
    li: "listitem",
    main: "main",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    option: "option",
    output: "status",
    progress: "progressbar",
    search: "search",
    section: "region",
    summary: "button",
    svg: "img",
    table: "table",
    td: "cell",
    textarea: "textbox",
    th: "columnheader",
    tr: "row",
    ul: "list",
  }),
);

const ROLE_OF_INPUT: Record<string, string> = {
  button: "button",
  checkbox: "checkbox",
  file: "button",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};

/** The outermost element of a rich text editor. */
export function isEditor(element: Element): boolean {
  const canEdit = (at: Element | null) => (at as HTMLElement | null)?.isContentEditable === true;
  const mayBegin = element.hasAttribute("contenteditable") || element.localName === "body";
  return mayBegin && canEdit(element) && !canEdit(element.parentElement);
}

function implicitRoleOf(element: Element): string {
  if (isTag(element, "input")) {
    return ROLE_OF_INPUT[element.type] ?? (element.hasAttribute("list") ? "combobox" : "textbox");
  }
  if (isTag(element, "select"))
    return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (element.localName === "a") return element.hasAttribute("href") ? "link" : "generic";
  if (isEditor(element)) return "textbox";
  return ROLE_OF_TAG.get(element.localName) ?? "generic";
}

/** An element's ARIA role, `iframe` or `generic`. It is never a word of the page's own. */
export function roleOf(element: Element): string {
  const implicit = implicitRoleOf(element);
  const given = element.getAttribute("role")?.toLowerCase().split(/\s+/);
  if (!given || implicit === "iframe") return implicit;
  const isRemoved = given.includes("none") || given.includes("presentation");
  if (isRemoved && !CONTROL_ROLES.has(implicit)) return "generic";
  return given.find((role) => KNOWN_ROLES.has(role)) ?? implicit;
}
