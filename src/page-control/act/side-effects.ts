import { replaceMethod } from "../input/replace-method.js";
import { isSecret } from "../read/secrets.js";
import { quoted, watchDialogs } from "../watch-dialogs.js";
import { formAttribute, formDestination, linkDestination } from "./consequences.js";
import { closest, describe } from "./elements.js";
import { windowsOf } from "./scopes.js";

const NEW_TAB = "It opens a new tab, which you can't see. The browser may have blocked that.";

/** Notes what an action sets off that no reading of the page would show. */
export class SideEffects {
  readonly #notes = new Set<string>();
  /** Clicks on links, and submits. Whether the page prevented them is known only afterwards. */
  readonly #departures: { event: Event; note?: string }[] = [];

  /** `onDialogClosed` is called when the page goes on after a dialog that has blocked it. */
  constructor(scopes: (Document | ShadowRoot)[], signal: AbortSignal, onDialogClosed: () => void) {
    const options = { capture: true, signal };
    for (const scope of scopes) {
      scope.addEventListener("submit", (event) => this.#onSubmit(event as SubmitEvent), options);
      scope.addEventListener("invalid", (event) => this.#onInvalid(event), options);
    }
    for (const view of windowsOf(scopes)) {
      view.addEventListener("click", (event) => this.#onClick(event), options);
      watchDialogs(view, signal, ({ note }) => {
        this.#notes.add(note);
        onDialogClosed();
      });
      replaceMethod(view, "open", signal, (open) => (...args) => {
        const opened = open.apply(view, args);
        this.#notes.add(NEW_TAB);
        return opened;
      });
    }
  }

  get notes(): string[] {
    const taken = this.#departures.filter(({ event }) => !event.defaultPrevented);
    return [...new Set([...this.#notes, ...taken.flatMap(({ note }) => note ?? [])])];
  }

  /** Whether a link or a form is to load another page in this tab. */
  get leadsAway(): boolean {
    return this.#departures.some(({ event, note }) => !event.defaultPrevented && !note);
  }

  #onClick(event: Event): void {
    const target = event.composedPath()[0] as Element;
    if (event.isTrusted || !target.localName) return;
    if (target.matches("input[type=file]"))
      this.#notes.add("Only the user can choose a file. Show them this field with pointAt.");
    const link = closest(target, "a[href], area[href]");
    if (link?.hasAttribute("download")) this.#departures.push({ event, note: "A download began." });
    else if (link) this.#depart(event, link, linkDestination(link), link.getAttribute("target"));
  }

  #onSubmit(event: SubmitEvent): void {
    const form = event.target as Element;
    const target = formAttribute(form, event.submitter, "target");
    this.#depart(event, form, formDestination(form, event.submitter), target);
  }

  #depart(event: Event, from: Element, address: URL | undefined, target: string | null): void {
    if (!address || address.protocol === "javascript:") return;
    const isJump = address.href.includes("#") && address.pathname === location.pathname;
    if (target === "_blank") this.#departures.push({ event, note: NEW_TAB });
    else if (!/^https?:$/.test(address.protocol))
      this.#departures.push({ event, note: "It is handed to another program." });
    else if (!target && !isJump && from.ownerDocument === document)
      this.#departures.push({ event });
  }

  #onInvalid(event: Event): void {
    const field = event.target as HTMLInputElement;
    // The browser's message may quote the value.
    const why = isSecret(field) ? "" : `: ${quoted(field.validationMessage)}`;
    this.#notes.add(`The form can't be sent, as ${describe(field)} is invalid${why}.`);
  }
}
