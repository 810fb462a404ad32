import type { StandardSchemaV1 } from "@standard-schema/spec";
import { defineRegistry } from "../client/define-registry.js";
import { type AnyFunction, compileFunction } from "../functions/compile-function.js";
import type { AgentScope, Declare } from "./agent-scope.js";
import { runAndRender } from "./run-and-render.js";

export interface FunctionOptions {
  /** Registers it as `group.name`. Grouped functions don't count towards the 30 flat ones. */
  group?: string | { name: string; description?: string };
}

export interface DeclaredFunction extends FunctionOptions {
  fn: AnyFunction;
}

/** Registers again only when the model would see a difference. Callbacks are always the latest. */
export function declareFunction(scope: AgentScope): Declare<DeclaredFunction> {
  let live: { key: string; fn: AnyFunction; remove(): void } | undefined;

  return (declared) => {
    const key = declared ? fingerprint(declared) : "";
    if (declared && live?.key === key) {
      live.fn = declared.fn;
      if (live.fn.render) scope.cards.redraw();
      return;
    }
    live?.remove();
    live = undefined;
    if (!declared) return;

    const { fn, group } = declared;
    const functions = [standIn(scope, fn, () => next.fn)];
    // A registry of its own, so that a function which it hides comes back when it goes.
    const registry = defineRegistry({ name: "", functions: group ? [] : functions });
    if (group)
      registry.createGroup({ ...(typeof group === "string" ? { name: group } : group), functions });
    const next = { key, fn, remove: scope.client.addRegistry(registry) };
    live = next;
  };
}

function fingerprint({ fn, group }: DeclaredFunction): string {
  const features = [
    fn.requiresApproval,
    fn.confirm,
    fn.undo,
    fn.render,
    fn.toModelOutput,
    fn.zodSchema,
  ].map(Boolean);
  return JSON.stringify([compileFunction(fn).declaration, group, features]);
}

/** What is registered for a component's function: it looks like `first`, and calls `latest`. */
function standIn(scope: AgentScope, first: AnyFunction, latest: () => AnyFunction): AnyFunction {
  // `navigateToPage` waits by itself, since its result says where the user ended up.
  const needsNoWait = first.readOnly || "navigate" in first;
  async function thenCommit(work: () => unknown): Promise<unknown> {
    return needsNoWait ? work() : runAndRender(scope, work);
  }
  function hook(name: "onStart" | "onSuccess" | "onError"): (value: never) => unknown {
    return (value) => latest().hooks?.[name] && thenCommit(() => latest().hooks?.[name]?.(value));
  }
  // A refinement may read the component's state too.
  const validate: StandardSchemaV1.Props["validate"] = (value) =>
    (latest().zodSchema as StandardSchemaV1)["~standard"].validate(value);

  return {
    ...first,
    zodSchema: first.zodSchema && {
      "~standard": Object.create(first.zodSchema["~standard"], { validate: { value: validate } }),
    },
    handler: (...args) => thenCommit(() => latest().handler(...args)),
    confirm: first.confirm && ((...args) => latest().confirm?.(...args) ?? ""),
    undo: first.undo && ((...args) => thenCommit(() => latest().undo?.(...args))),
    toModelOutput:
      first.toModelOutput && ((result, call) => latest().toModelOutput?.(result, call)),
    render: first.render && scope.cards.renderer((call) => latest().render?.(call)),
    hooks: {
      onStart: hook("onStart"),
      onSuccess: hook("onSuccess"),
      onError: hook("onError"),
      onProgress: (progress) => latest().hooks?.onProgress?.(progress),
    },
  };
}
