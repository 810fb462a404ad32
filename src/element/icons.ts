import { html, nothing, type TemplateResult } from "lit";

/** Those that an empty chat can show. The parts that load later take theirs from `all-icons.ts`. */
export const FIRST_PATHS = {
  spark:
    "M11 4c.7 5.2 2.8 7.3 8 8-5.2.7-7.3 2.8-8 8-.7-5.2-2.8-7.3-8-8 5.2-.7 7.3-2.8 8-8ZM19 3v4M17 5h4",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  clock: "M12 8v4l3 2M12 3.5a8.5 8.5 0 1 0 .01 0",
  back: "m14 6-6 6 6 6",
  up: "M12 19V5M6 11l6-6 6 6",
  stop: "M8 8h8v8H8z",
  spinner: "M12 4a8 8 0 1 0 8 8",
};

export function icon(name: keyof typeof FIRST_PATHS): TemplateResult {
  return pathIcon(name, FIRST_PATHS[name]);
}

/** For a part that brings its own icons, so that they load with it. */
export function pathIcon(name: string, path: string): TemplateResult {
  return html`<svg class=${name} viewBox="0 0 24 24" aria-hidden="true"><path d=${path}></path></svg>`;
}

export interface IconButton {
  icon: TemplateResult;
  part: string;
  label: string;
  onClick(): void;
  /** Puts a dot on the button. */
  activity?: "working" | "awaiting-approval";
}

export function iconButton(button: IconButton): TemplateResult {
  const { part, label, activity, onClick } = button;
  return html`<button class="icon" part=${part} aria-label=${label} title=${label}
    data-activity=${activity ?? nothing} @click=${onClick}>${button.icon}</button>`;
}
