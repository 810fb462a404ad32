import { screenBoxOf } from "../read/screen-box.js";
import { POINTER_STYLES } from "./pointer-styles.js";

/** "Stop" and "Close" in the chat's languages. There may be no chat on the page to ask. */
const LABELS: Record<string, { stop: string; close: string }> = {
  en: { stop: "Stop", close: "Close" },
  ar: { stop: "إيقاف", close: "إغلاق" },
  de: { stop: "Stoppen", close: "Schließen" },
  es: { stop: "Detener", close: "Cerrar" },
  fr: { stop: "Arrêter", close: "Fermer" },
  ja: { stop: "停止", close: "閉じる" },
  ko: { stop: "중지", close: "닫기" },
  pt: { stop: "Parar", close: "Fechar" },
  ru: { stop: "Остановить", close: "Закрыть" },
  zh: { stop: "停止", close: "关闭" },
};

/** Between the element and its ring, and between the ring and the note. */
const PADDING = 5;
const GAP = 12;

export interface PointerOptions {
  button: "stop" | "close";
  note?: string;
  /** Called for the button, and for Escape. */
  onPress(): void;
}

/** A ring around an element, drawn above the page until the signal aborts. */
export class Pointer {
  readonly #host = document.createElement("pagehand-pointer");
  readonly #ring = create("div", "ring");
  readonly #bubble: HTMLElement;
  readonly #options: PointerOptions;
  readonly #signal: AbortSignal;
  #element: Element | undefined;

  constructor(signal: AbortSignal, options: PointerOptions) {
    this.#signal = signal;
    this.#options = options;
    this.#bubble = this.#drawBubble();
    const styles = new CSSStyleSheet();
    styles.replaceSync(POINTER_STYLES);
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styles];
    root.append(this.#ring, this.#bubble);
    this.#host.popover = "manual";

    // The button is inert beside a modal dialog, where the key still works.
    const onKey = ({ key, isTrusted }: KeyboardEvent): void => {
      if (isTrusted && key === "Escape") options.onPress();
    };
    addEventListener("keydown", onKey, { signal, capture: true });
    signal.addEventListener("abort", () => this.#host.remove());
  }

  show(element: Element): void {
    if (this.#signal.aborted) return;
    const isFirst = !this.#element;
    this.#element = element;
    if (!this.#host.isConnected) document.documentElement.append(this.#host);
    // Showing it anew puts it above a dialog that has opened since.
    this.#host.togglePopover(false);
    this.#host.togglePopover(true);
    if (isFirst) this.#follow();
  }

  #drawBubble(): HTMLElement {
    const { button: kind, note = "", onPress } = this.#options;
    const language = document.querySelector("rtc-agent[lang]") ?? document.documentElement;
    const code = language.getAttribute("lang")?.toLowerCase().split("-")[0] ?? "";
    const label = (LABELS[code] ?? LABELS.en)?.[kind] ?? "";
    const button = create("button", "", kind === "stop" ? label : "✕");
    button.ariaLabel = label;
    button.addEventListener("click", onPress);
    const text = create("p", "", note);
    text.dir = "auto";
    text.role = "status";
    const bubble = create("div", `bubble ${kind}`);
    bubble.hidden = kind === "close" && !note;
    bubble.append(text, button);
    return bubble;
  }

  /** Nothing announces every way in which an element can move, so it is looked at in each frame. */
  #follow(): void {
    if (this.#signal.aborted || !this.#element) return;
    requestAnimationFrame(() => this.#follow());
    const box = screenBoxOf(this.#element);
    const isShown = this.#element.isConnected && box.width + box.height > 0;
    this.#ring.hidden = !isShown || this.#element.matches("html, body");
    place(this.#ring, box.x - PADDING, box.y - PADDING);
    this.#ring.style.width = `${box.width + 2 * PADDING}px`;
    this.#ring.style.height = `${box.height + 2 * PADDING}px`;
    if (this.#options.button === "stop") return;

    if (!isShown) this.#options.onPress();
    const { offsetWidth, offsetHeight } = this.#bubble;
    const below = box.bottom + PADDING + GAP;
    const above = box.top - PADDING - GAP - offsetHeight;
    const left = Math.min(box.x - PADDING, this.#host.clientWidth - offsetWidth - 8);
    place(
      this.#bubble,
      Math.max(8, left),
      below + offsetHeight <= innerHeight ? below : Math.max(8, above),
    );
  }
}

function create(tag: string, className: string, text = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function place({ style }: HTMLElement, x: number, y: number): void {
  style.left = `${x}px`;
  style.top = `${y}px`;
}
