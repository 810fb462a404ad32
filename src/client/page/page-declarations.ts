import { toError } from "../../base/to-error.js";
import { within } from "../../base/waiting.js";
import type { CallView } from "../../functions/call-view.js";
import type { CompiledFunction } from "../../functions/compile-function.js";
import type { Registry, RegistryHost } from "../../functions/registry.js";
import { type Catalog, groupOf, type Scenario } from "../../protocol/catalog.js";

/** How long functions that are on their way may keep a turn waiting. */
const EXPECTED_MS = 20_000;

export interface ContextSource {
  description?: string;
  /** A function, which may be async, is read at each step. */
  data?: unknown;
}

export type Renderer = (call: CallView) => unknown;

export interface DeclarationHooks {
  scripts: boolean | undefined;
  askUser: boolean | undefined;
  run: RegistryHost["run"];
  onChange(): void;
  warn(code: string, message: string): void;
}

/** What the page offers the agent: the functions of all its registries, scenarios and context. */
export class PageDeclarations {
  /** When a function was last registered, on the `performance` clock. */
  registeredAt = Number.NEGATIVE_INFINITY;
  /** Names the current catalog to the server. It is worked out when a request first needs it. */
  catalogKey: string | undefined;
  /** Resolves once no more functions are on their way. */
  expected: Promise<unknown> = Promise.resolve();
  readonly context = new Map<string, ContextSource>();
  readonly #hooks: DeclarationHooks;
  #attached: { registry: Registry; detach(): void }[] = [];
  readonly #scenarios = new Map<Promise<unknown>, Scenario[]>();
  /** One for each UI that shows questions. */
  readonly #questionViews = new Set<symbol>();
  /** Newest first. */
  #renderers: { name: string; render: Renderer }[] = [];
  #catalog: Catalog | undefined;

  constructor(hooks: DeclarationHooks) {
    this.#hooks = hooks;
  }

  get registries(): Registry[] {
    return this.#attached.map(({ registry }) => registry);
  }

  get scenariosLoaded(): Promise<unknown> {
    return Promise.all(this.#scenarios.keys());
  }

  expect(loading: Promise<unknown>): void {
    this.expected = Promise.allSettled([this.expected, within(EXPECTED_MS, loading)]);
  }

  addRegistry(registry: Registry): () => void {
    const onChange = (added: boolean): void => this.#changed(added);
    const entry = { registry, detach: registry.attach({ onChange, run: this.#hooks.run }) };
    // Newest first: of two functions with one name, the later registry's counts.
    this.#attached.unshift(entry);
    onChange(true);
    return () => {
      entry.detach();
      this.#attached = this.#attached.filter((other) => other !== entry);
      onChange(false);
    };
  }

  detachAll(): void {
    for (const { detach } of this.#attached) detach();
  }

  addScenarios(loading: Promise<Scenario[]>): () => void {
    const loaded = loading.then(
      (scenarios) => {
        if (this.#scenarios.has(loaded)) this.#scenarios.set(loaded, scenarios);
        this.#changed(false);
      },
      (error) => this.#hooks.warn("scenarios_failed", toError(error).message),
    );
    this.#scenarios.set(loaded, []);
    return () => {
      this.#scenarios.delete(loaded);
      this.#changed(false);
    };
  }

  addQuestionView(): () => void {
    const view = Symbol();
    this.#questionViews.add(view);
    this.#changed(false);
    return () => {
      this.#questionViews.delete(view);
      this.#changed(false);
    };
  }

  addRenderer(name: string, render: Renderer): () => void {
    const entry = { name, render };
    this.#renderers.unshift(entry);
    this.#hooks.onChange();
    return () => {
      this.#renderers = this.#renderers.filter((other) => other !== entry);
      this.#hooks.onChange();
    };
  }

  findRenderer(name: string): Renderer | undefined {
    const registered = this.#renderers.find((entry) => entry.name === name);
    return registered?.render ?? this.find(name)?.definition.render;
  }

  setContext(key: string, { ...source }: ContextSource): () => void {
    this.context.set(key, source);
    return () => {
      if (this.context.get(key) === source) this.context.delete(key);
    };
  }

  removeContext(key: string): boolean {
    return this.context.delete(key);
  }

  find(name: string): CompiledFunction | undefined {
    return this.registries.find((registry) => registry.find(name))?.find(name);
  }

  get catalog(): Catalog {
    if (this.#catalog) return this.#catalog;
    const registries = this.registries.reverse();
    const functions = lastByName(registries.flatMap((registry) => registry.listFunctions()));
    const used = new Set(functions.map(({ name }) => groupOf(name)));
    const groups = lastByName(registries.flatMap((registry) => registry.listGroups())).filter(
      ({ name }) => used.has(name),
    );
    this.#catalog = {
      apps: lastByName(registries.map(({ app }) => app)).filter((app) => app.name || app.persona),
      groups,
      functions,
      scenarios: [...this.#scenarios.values()].flat(),
      scripts: this.#hooks.scripts ?? groups.length > 0,
      ...((this.#hooks.askUser ?? this.#questionViews.size > 0) && { askUser: true }),
    };
    return this.#catalog;
  }

  #changed(added: boolean): void {
    if (added) this.registeredAt = performance.now();
    this.#catalog = undefined;
    this.catalogKey = undefined;
    this.#hooks.onChange();
  }
}

function lastByName<Item extends { name: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.name, item])).values()];
}
