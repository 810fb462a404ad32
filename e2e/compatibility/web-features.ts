// Lists the features of the web platform that some code uses, by their keys in MDN's data.
import { parse, walk } from "css-tree";
import { isIdentifier, isTaggedTemplateExpression } from "typescript/ast/is";
import type { Project } from "typescript/sync";

/** TypeScript declares an interface's members in these mixins, and MDN under the interface itself. */
const MIXINS = {
  ARIAMixin: "Element",
  Body: "Response",
  ChildNode: "Element",
  DocumentOrShadowRoot: "ShadowRoot",
  HTMLOrSVGElement: "HTMLElement",
  NavigatorLocks: "Navigator",
  ParentNode: "Element",
  ReadonlyArray: "Array",
  ReadonlyMap: "Map",
  ReadonlySet: "Set",
  IteratorObject: "Iterator",
  WindowOrWorkerGlobalScope: "Window",
};

/** The type checker says whose member each name is, so `signal.any` isn't taken for `schema.any`. */
export function scriptFeatures({ program, checker }: Project, file: string): string[] {
  const names = findNodes(program.getSourceFile(file), isIdentifier);
  const symbols = new Set(checker.getSymbolAtLocation(names).filter(Boolean));
  return [...symbols].flatMap((symbol) => {
    const declaration = symbol.declarations.find(({ path }) => /\/lib\.[\w.]+\.d\.ts$/.test(path));
    if (!declaration) return [];
    const { name } = symbol;
    const { parent } = declaration.resolve();
    // A class's static members are declared as `declare var URL: { canParse(): boolean }`.
    const statics = parent.parent?.type === parent && parent.parent.name?.text;
    if (statics) return [`api.${statics}.${name}_static`];
    const owner = parent.name?.text?.replace(/Constructor$/, "");
    if (!owner) {
      const scopes = ["api", "api.Window", "javascript.builtins", "javascript.builtins.Intl"];
      return scopes.map((scope) => `${scope}.${name}`);
    }
    const scopes = ["api", "javascript.builtins", "javascript.builtins.Intl"];
    return scopes.map((scope) => `${scope}.${MIXINS[owner] ?? owner}.${name}`);
  });
}

/** The text of the file's `css` templates, without what is filled in. */
export function styleSheets({ program }: Project, file: string): string[] {
  return findNodes(program.getSourceFile(file), isTaggedTemplateExpression)
    .filter(({ tag }) => tag.text === "css")
    .map(({ template }) =>
      template.head
        ? [template.head, ...template.templateSpans.map(({ literal }) => literal)]
            .map(({ text }) => text)
            .join("")
        : template.text,
    );
}

export function styleFeatures(css: string): string[] {
  const features = [];
  const context = css.includes("{") ? "stylesheet" : "declarationList";
  walk(parse(css, { context, parseCustomProperty: true }), function ({ type, name, ...node }) {
    const property = this.declaration?.property;
    if (type === "Declaration") features.push(`css.properties.${node.property}`);
    if (type === "Identifier" && property) features.push(`css.properties.${property}.${name}`);
    if (type === "Function") features.push(`css.types.${name}`, `css.types.color.${name}`);
    if (type === "Atrule") features.push(`css.at-rules.${name}`);
    if (type === "Feature") features.push(`css.at-rules.media.${name}`);
    if (type.startsWith("Pseudo")) features.push(`css.selectors.${name}`);
    if (type === "NestingSelector") features.push("css.selectors.nesting");
    if (type === "Dimension") features.push(`css.types.length.${node.unit}`);
  });
  return features;
}

function findNodes(root, matches) {
  const found = [];
  (function visit(node) {
    if (matches(node)) found.push(node);
    node.forEachChild(visit);
  })(root);
  return found;
}
