import { Task, TaskStatus } from "@lit/task";
import { html, LitElement, type PropertyDeclarations, type TemplateResult } from "lit";
import type { ConsoleSession } from "../protocol/console.js";
import type { Address } from "./address.js";
import { failure, skeleton } from "./parts/states.js";
import { type Scope, scopeOf } from "./scope.js";

/**
 * One page of the console. It asks again when its `question` or the session changes, and an answer that
 * a later question has overtaken is dropped. Another path gets another instance.
 */
export abstract class ConsoleView<Data> extends LitElement {
  static override properties: PropertyDeclarations = {
    address: { attribute: false },
    session: { attribute: false },
  };

  declare address: Address;
  declare session: ConsoleSession;

  readonly #task = new Task(this, {
    args: () => [this.question, this.#askedUnder],
    task: (_, { signal }) => this.load(signal),
  });
  #askedUnder: ConsoleSession | undefined;
  #hasArrived = false;

  /** Where its data comes from. */
  protected abstract get url(): string;
  protected abstract load(signal: AbortSignal): Promise<Data>;

  /** All that `load` depends on, beside the session. */
  protected get question(): string {
    return this.url;
  }

  protected get scope(): Scope {
    return scopeOf(this.address, this.session);
  }

  /** The latest answer. It stays while the next is on its way. */
  protected get data(): Data | undefined {
    return this.#task.value;
  }

  /** Draws the data, or what stands in its place. */
  protected whenLoaded(draw: (data: Data) => unknown): TemplateResult {
    const { status, error, value } = this.#task;
    if (status === TaskStatus.ERROR) return failure(error, () => this.#task.run());
    const isBusy = status !== TaskStatus.COMPLETE;
    return html`<div class="stack" aria-busy=${isBusy}>${value ? draw(value) : skeleton()}</div>`;
  }

  /** Called once, when the first answer has been drawn. Back returns to where the reader was. */
  protected arrive(): void {
    scrollTo(0, history.state?.scrollY ?? 0);
  }

  /** For when the view has new content that is read from its top, such as its next page. */
  protected focusHeading(): void {
    this.renderRoot.querySelector("h1")?.focus();
  }

  protected override willUpdate(): void {
    // While the server catches up, a new session comes often, and mustn't cut a slow answer short.
    const isPolled = this.#askedUnder?.isCatchingUp && this.#task.status === TaskStatus.PENDING;
    if (!isPolled) this.#askedUnder = this.session;
  }

  /** A screen reader then says which page this is, and Tab goes on from its top. */
  protected override firstUpdated(): void {
    this.renderRoot.querySelector("h1")?.focus({ preventScroll: true });
  }

  protected override updated(): void {
    const heading = this.renderRoot.querySelector("h1");
    document.title = `${heading?.dataset.title ?? heading?.textContent} · Pagehand console`;
    if (this.#hasArrived || !this.data) return;
    this.#hasArrived = true;
    this.arrive();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#task.abort();
  }
}
