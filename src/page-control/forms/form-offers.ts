import { toError } from "../../base/to-error.js";
import type { AgentClient } from "../../client/agent-client.js";
import { defineRegistry } from "../../client/define-registry.js";
import { type FunctionDeclaration, groupOf } from "../../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../../protocol/limits.js";
import { asOneReading } from "../read/per-reading.js";
import { type DeclaredForm, declareForms } from "./declare-form.js";
import { FormFunction } from "./form-function.js";

/** For the forms that would take the page past its limits on flat functions. */
const OVERFLOW_GROUP = { name: "forms", description: "More of the forms on this page" };

interface Offer {
  fn: FormFunction;
  /** What it was last registered with, as JSON. Unset while a function of the app's has its name. */
  declared?: string;
  /** What the client made of that, which tells this function from the app's own. */
  registered?: FunctionDeclaration;
  unregister?(): void;
}

/** Keeps the client's functions in line with the forms, and leaves alone those that haven't changed. */
export class FormOffers {
  readonly #client: AgentClient;
  readonly #lookAgain: () => void;
  readonly #offers = new Map<string, Offer>();
  /** The forms that were left to the person and have gone, often because they were submitted. */
  readonly #gone = new Map<string, NonNullable<FormFunction["handed"]>>();
  readonly #warned = new Set<string>();

  /** `lookAgain` calls `update` with the forms as they are now. */
  constructor(client: AgentClient, lookAgain: () => void) {
    this.#client = client;
    this.#lookAgain = lookAgain;
  }

  update(forms: HTMLFormElement[]): void {
    const wanted = asOneReading(() => declareForms(forms, (message) => this.#warn(message)));
    const names = new Set(wanted.map(({ declaration }) => declaration.name));
    for (const [name, offer] of this.#offers) {
      if (names.has(name)) continue;
      offer.unregister?.();
      offer.fn.end();
      this.#offers.delete(name);
      if (offer.fn.handed) this.#gone.set(name, offer.fn.handed);
    }

    const own = new Set(Array.from(this.#offers.values(), ({ registered }) => registered));
    const others = this.#client.getRegisteredFunctions().filter((fn) => !own.has(fn));
    const taken = new Set(others.map(({ name }) => name));
    const flat: FunctionDeclaration[] = others.filter(({ name }) => !groupOf(name));
    for (const declared of wanted) {
      const { name } = declared.declaration;
      const offer = this.#offers.get(name) ?? {
        fn: new FormFunction(declared.form, this.#client, this.#lookAgain),
      };
      this.#offers.set(name, offer);
      offer.fn.form = declared.form;
      if (!taken.has(name)) this.#register(offer, declared, addIfRoom(flat, declared.declaration));
      else {
        // A hand-written function replaces the form of its name.
        offer.unregister?.();
        this.#offers.set(name, { fn: offer.fn });
      }
    }
  }

  describe(): object {
    const gone = Array.from(this.#gone, ([name, { status, response }]) => [
      name,
      { status, response },
    ]);
    const offered = [...this.#offers.values()].flatMap(({ fn, registered }) =>
      registered ? [[registered.name, fn.describe()]] : [],
    );
    return Object.fromEntries([...gone, ...offered]);
  }

  #register(offer: Offer, { declaration }: DeclaredForm, isFlat: boolean): void {
    const declared = JSON.stringify([declaration, isFlat]);
    if (offer.declared === declared) return;
    offer.unregister?.();
    Object.assign(offer, { declared, registered: undefined, unregister: undefined });
    try {
      const fn = offer.fn.define(declaration);
      offer.unregister = isFlat
        ? this.#client.registerFunction(fn.name, fn.handler, fn)
        : this.#client.addRegistry(
            defineRegistry({ name: "", groups: [{ ...OVERFLOW_GROUP, functions: [fn] }] }),
          );
      const path = isFlat ? fn.name : `${OVERFLOW_GROUP.name}.${fn.name}`;
      offer.registered = this.#client.getCatalog().functions.find(({ name }) => name === path);
    } catch (error) {
      this.#warn(`A form isn't offered. ${toError(error).message}`);
    }
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) console.warn(`Pagehand: ${message}`);
    this.#warned.add(message);
  }
}

function addIfRoom(flat: FunctionDeclaration[], declaration: FunctionDeclaration): boolean {
  const { flatFunctions, flatTotal } = DECLARATION_LIMITS;
  // As JSON they are a little longer than the limit counts them.
  const fits =
    flat.length < flatFunctions && JSON.stringify([...flat, declaration]).length <= flatTotal;
  if (fits) flat.push(declaration);
  return fits;
}
