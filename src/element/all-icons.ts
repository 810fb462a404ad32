import type { TemplateResult } from "lit";
import { FIRST_PATHS, pathIcon } from "./icons.js";

const PATHS = {
  ...FIRST_PATHS,
  down: "M12 5v14M6 13l6 6 6-6",
  check: "m5 13 4.5 4.5L19 7",
  alert: "M12 8v4.5M12 16v.01M12 3a9 9 0 1 0 .01 0",
  ban: "m6 6 12 12M12 3.5a8.5 8.5 0 1 0 .01 0",
  chevron: "m7 10 5 5 5-5",
  shield: "M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6ZM12 8v4M12 15.5v.01",
  help: "M9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1.9-1.1 1.6M12 16.5v.01M12 3a9 9 0 1 0 .01 0",
  pencil: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19ZM14 6.5l3.5 3.5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return pathIcon(name, PATHS[name]);
}
