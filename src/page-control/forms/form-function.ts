import type { Json, JsonObject } from "../../base/json.js";
import { shorten } from "../../base/text.js";
import { within } from "../../base/waiting.js";
import type { AgentClient } from "../../client/agent-client.js";
import type { AgentFunction, HandlerContext } from "../../functions/agent-function.js";
import { asOneReading } from "../read/per-reading.js";
import { watchReturn } from "../watch-page-load.js";
import { declareForm, type FormDeclaration } from "./declare-form.js";
import { readField } from "./field-values.js";
import { fieldsOf } from "./fields.js";
import { FormCall } from "./form-call.js";
import { member, subjectOf } from "./form-parts.js";
import { HandedForm } from "./handed-form.js";
import { notSubmitted } from "./not-submitted.js";

/** How long the turn waits for the page that answers a submit. */
const NEXT_PAGE_MS = 20_000;

const MOST_VALUE_CHARACTERS = 500;

const NO_PAGE_YET =
  "You submitted it, and no page has loaded. The answer may be a download, or still on its way. Don't submit it again.";

/** The function of one `toolname`. It outlives its form, which a page may replace with another. */
export class FormFunction {
  #form: HTMLFormElement;
  readonly #client: AgentClient;
  readonly #lookAgain: () => void;
  /** By call id: what the form acted on when a person was first asked about the call. */
  readonly #askedAbout = new Map<string, string>();
  #handed: HandedForm | undefined;
  /** While the page that answers a submit is on its way, and after giving that up. */
  #nextPage: "awaited" | "overdue" | undefined;

  /** `lookAgain` sets `form` at once, if the page has replaced it. */
  constructor(form: HTMLFormElement, client: AgentClient, lookAgain: () => void) {
    this.#form = form;
    this.#client = client;
    this.#lookAgain = lookAgain;
  }

  set form(form: HTMLFormElement) {
    if (form !== this.#form) this.end();
    this.#form = form;
  }

  /** What has become of the form since the agent left it to the person, if it has. */
  get handed(): Pick<HandedForm, "status" | "response"> | undefined {
    return this.#handed;
  }

  define(declaration: FormDeclaration): AgentFunction {
    // With no question of its own, the chat asks in the user's language.
    const confirm = (_: unknown, { invocationId }: HandlerContext): string => {
      if (!this.#askedAbout.has(invocationId))
        this.#askedAbout.set(invocationId, subjectOf(this.#currentForm()));
      return "";
    };
    return {
      ...declaration,
      ...(declaration.requiresApproval && { confirm }),
      handler: (params, _, context) => this.#call(params, context),
    };
  }

  /** For the page's context: what the form holds, and what has become of the agent's last call. */
  describe(): object | undefined {
    const entries = asOneReading(() =>
      fieldsOf(this.#form)
        .map((field) => [field.key, cutShort(readField(field))])
        .filter(([, value]) => value !== undefined),
    );
    const status = this.#nextPage ? NO_PAGE_YET : this.#handed?.status;
    if (entries.length === 0 && !status) return undefined;
    return { status, response: this.#handed?.response, values: Object.fromEntries(entries) };
  }

  end(): void {
    this.#handed?.end();
  }

  /** A busy page's changes are noticed a moment late, and a call can come within that moment. */
  #currentForm(): HTMLFormElement {
    if (!member(this.#form, "isConnected")) this.#lookAgain();
    return this.#form;
  }

  #call(params: JsonObject, context: HandlerContext): Promise<unknown> {
    const form = this.#currentForm();
    const approved = this.#askedAbout.get(context.invocationId);
    this.#askedAbout.delete(context.invocationId);
    const hasChanged = approved ? approved !== subjectOf(form) : declareForm(form).requiresApproval;
    if (hasChanged) throw notSubmitted("It has changed since this call was made. Check it again.");
    if (this.#nextPage === "awaited")
      throw notSubmitted("Its last submit is still waiting for an answer.");

    this.end();
    this.#handed = undefined;
    this.#nextPage = undefined;
    return new FormCall(form, context, {
      onHandOver: (button) => {
        this.#handed = new HandedForm(form, button);
      },
      onLeaving: () => this.#client.expectFunctions(this.#awaitNextPage()),
    }).run(params);
  }

  /** Holds the turn back, so that it goes on in the next page even if the server is slow. */
  async #awaitNextPage(): Promise<void> {
    this.#nextPage = "awaited";
    const hasReturned = await within(NEXT_PAGE_MS, watchReturn());
    this.#nextPage = hasReturned ? undefined : "overdue";
  }
}

function cutShort(value: Json | undefined): Json | undefined {
  if (typeof value !== "string") return value;
  const start = shorten(value, MOST_VALUE_CHARACTERS);
  return start === value ? value : `${start}… (cut short)`;
}
