/** One line of text for any value, close to JSON. It reads only as much as fits `characters`. */
export function inspect(root: unknown, characters: number): string {
  const ancestors: unknown[] = [];
  let text = "";

  function write(value: unknown): void {
    if (typeof value === "string") text += JSON.stringify(value.slice(0, characters));
    else if (typeof value === "function") text += "[Function]";
    else if (typeof value !== "object" || value === null) text += String(value);
    else if (value instanceof Error || value instanceof RegExp) text += String(value);
    else if (value instanceof Promise) text += "[Promise]";
    else if (ancestors.includes(value)) text += "[Circular]";
    else if (ancestors.length >= 20) text += "[…]";
    else {
      ancestors.push(value);
      writeObject(value);
      ancestors.pop();
    }
  }

  function writeObject(value: object): void {
    if ("toJSON" in value && typeof value.toJSON === "function") write(value.toJSON());
    else if (value instanceof Map) writeAll("Map{", value, writeEntry, "}");
    else if (value instanceof Set) writeAll("Set[", value, write, "]");
    else if (Array.isArray(value)) writeAll("[", value, write, "]");
    else writeAll("{", Object.entries(value), writeEntry, "}");
  }

  function writeEntry([key, value]: [unknown, unknown]): void {
    write(key);
    text += ":";
    write(value);
  }

  function writeAll<Item>(
    open: string,
    items: Iterable<Item>,
    each: (item: Item) => void,
    close: string,
  ): void {
    let separator = "";
    text += open;
    for (const item of items) {
      if (text.length > characters) return;
      text += separator;
      each(item);
      separator = ",";
    }
    text += close;
  }

  if (typeof root === "string") return root.slice(0, characters);
  write(root);
  return text.slice(0, characters);
}
