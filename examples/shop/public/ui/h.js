/** Makes an element. Strings become text nodes, so data is never read as HTML. */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat());
  return element;
}
