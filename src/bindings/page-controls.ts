import {
  type PageControl,
  type PageStateOptions,
  pageStateContext,
  pageStateFunction,
} from "../client/page/page-state-function.js";
import type { UntypedParams } from "../functions/agent-function.js";
import type { AgentScope, Declare } from "./agent-scope.js";
import { type DeclaredContext, declareContext } from "./declare-context.js";
import { type DeclaredFunction, declareFunction } from "./declare-function.js";

export interface DeclaredControls extends PageStateOptions {
  controls: readonly PageControl[];
}

/** Offers the controls of all mounted components through one `setPageState`. */
class PageControls {
  readonly #scope: AgentScope;
  readonly #declared = new Map<symbol, DeclaredControls>();
  readonly #declareFunction: Declare<DeclaredFunction>;
  readonly #declareContext: Declare<DeclaredContext>;

  constructor(scope: AgentScope) {
    this.#scope = scope;
    this.#declareFunction = declareFunction(scope);
    this.#declareContext = declareContext(scope);
  }

  declare(): Declare<DeclaredControls> {
    const owner = Symbol();
    return (declared) => {
      if (declared) this.#declared.set(owner, declared);
      else this.#declared.delete(owner);
      this.#offer();
    };
  }

  /** By name. Of two controls with one name, that of the component mounted later counts. */
  #controls(): Map<string, { control: PageControl; from: DeclaredControls }> {
    return new Map(
      [...this.#declared.values()].flatMap((from) =>
        from.controls.map((control) => [control.name, { control, from }] as const),
      ),
    );
  }

  #offer(): void {
    const all = [...this.#controls().values()];
    const settable = all.flatMap(({ control, from }) => ((control.set ?? from.set) ? control : []));
    const fn = pageStateFunction(settable, { set: (patch) => this.#apply(patch) });
    const source = pageStateContext(all.map(({ control }) => control));
    this.#declareFunction(fn && { fn });
    this.#declareContext(all.length > 0 ? { key: "page-state", source } : undefined);
  }

  /** Each setter is looked up after the last one has rendered, since it may build on that state. */
  async #apply(patch: UntypedParams): Promise<void> {
    const left = new Set([...this.#controls().keys()].filter((name) => Object.hasOwn(patch, name)));
    for (const name of left) {
      const controls = this.#controls();
      const { control, from } = controls.get(name) ?? {};
      if (!from) throw new Error(`The control "${name}" left the page before it could be set.`);
      if (from.set) {
        const own = [...left].filter((other) => controls.get(other)?.from === from);
        for (const other of own) left.delete(other);
        await from.set(Object.fromEntries(own.map((other) => [other, patch[other]])));
      } else {
        left.delete(name);
        await control?.set?.(patch[name]);
      }
      if (left.size > 0) await this.#scope.committed();
    }
  }
}

const controlsByScope = new WeakMap<AgentScope, PageControls>();

export function declareControls(scope: AgentScope): Declare<DeclaredControls> {
  const controls = controlsByScope.get(scope) ?? new PageControls(scope);
  controlsByScope.set(scope, controls);
  return controls.declare();
}
