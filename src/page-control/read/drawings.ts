import { type PageNode, pageNode } from "./page-node.js";

export const SHAPE_TAGS = new Set("circle ellipse rect polygon polyline line path text".split(" "));

/** A picture that is no larger than this, in pixels, is taken for an icon. */
const ICON_SIZE = 48;

export function isIconSized(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width <= ICON_SIZE && height <= ICON_SIZE;
}

export function isDrawing(element: Element): boolean {
  return (element.localName === "svg" || element.localName === "canvas") && !isIconSized(element);
}

/** Whether an element without text shows a picture, a glyph, a colour or an outline. */
export function isPainted(element: Element, style: CSSStyleDeclaration): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (width < 4 || height < 4) return false;
  return (
    style.backgroundImage !== "none" ||
    style.content.startsWith("url(") ||
    colourOf(element, style) !== undefined ||
    style.borderTopWidth !== "0px" ||
    getComputedStyle(element, "::before").content !== "none"
  );
}

function colourOf(element: Element, style: CSSStyleDeclaration): string | undefined {
  const colour = SHAPE_TAGS.has(element.localName) ? style.fill : style.backgroundColor;
  const isClear = /^rgba\(.*, 0\)$/.test(colour);
  return colour.startsWith("rgb") && !isClear ? colour.replaceAll(" ", "") : undefined;
}

/** All that can be said of something without words: its colour, and its x, y, width and height. */
export function looksOf(element: Element, style: CSSStyleDeclaration): string[] {
  const { x, y, width, height } = element.getBoundingClientRect();
  const colour = colourOf(element, style);
  const box = `box=${[x, y, width, height].map(Math.round)}`;
  return colour ? [`color=${colour}`, box] : [box];
}

/** The node for one shape of an SVG drawing. */
export function shapeNode(shape: Element, style: CSSStyleDeclaration, name: string): PageNode {
  const corners = (shape as SVGPolygonElement).points?.numberOfItems;
  const states = [`shape=${shape.localName}`, ...looksOf(shape, style)];
  if (corners) states.push(`corners=${corners}`);
  return pageNode("graphics-symbol", shape, { name, states, isControl: true });
}
