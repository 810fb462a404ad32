import type { Page } from "../turn/turn.js";

export function describeContext(context: Page["context"]): string[] {
  return Object.entries(context).map(([key, { description, data = null }]) => {
    const label = description ? `${key} (${description})` : key;
    return `${label.replace(/\s+/g, " ")}: ${JSON.stringify(data)}`;
  });
}
