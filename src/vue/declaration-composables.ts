import {
  type MaybeRefOrGetter,
  onActivated,
  onDeactivated,
  onMounted,
  onUnmounted,
  ref,
  toValue,
  type VNodeChild,
  watchEffect,
} from "vue";
import type { AgentScope, Declare } from "../bindings/agent-scope.js";
import { declareContext } from "../bindings/declare-context.js";
import { declareFunction, type FunctionOptions } from "../bindings/declare-function.js";
import { declareNavigation } from "../bindings/declare-navigation.js";
import { declareRenderer } from "../bindings/declare-renderer.js";
import { declareControls } from "../bindings/page-controls.js";
import type { ContextSource } from "../client/page/page-declarations.js";
import type { PageControl, PageStateOptions } from "../client/page/page-state-function.js";
import type { Route } from "../client/page/route.js";
import type { AgentFunction, Untyped, UntypedParams } from "../functions/agent-function.js";
import type { CallView } from "../functions/call-view.js";
import { useScope } from "./use-scope.js";

/**
 * Offers a function while the component is mounted. A getter may change it, or withdraw it with a
 * falsy value. Its `render` returns a vnode, or `null` for the standard card.
 */
export function useAgentFunction<Params = UntypedParams, Result = Untyped>(
  fn: MaybeRefOrGetter<AgentFunction<Params, Result> | false | null | undefined>,
  { group }: FunctionOptions = {},
): void {
  useDeclaration(declareFunction, () => {
    const current = toValue(fn);
    return current ? { fn: current, group } : undefined;
  });
}

/** Draws the cards of a server tool, as a function's `render` does. */
export function useAgentRenderer(
  name: MaybeRefOrGetter<string>,
  render: (call: CallView) => VNodeChild,
): void {
  useDeclaration(declareRenderer, () => ({ name: toValue(name), render }));
}

/** Tells the model `data`, which may be or hold refs, at each step while the component is mounted. */
export function useAgentContext(
  key: MaybeRefOrGetter<string>,
  source: MaybeRefOrGetter<ContextSource>,
): void {
  useDeclaration(declareContext, () => {
    const { description, data } = toValue(source);
    const read = async (): Promise<unknown> => unwrap(await toValue(data));
    return { key: toValue(key), source: { description, data: read } };
  });
}

/** Offers `navigateToPage`, which answers once the new route has rendered. */
export function useAgentNavigation(
  navigate: (path: string) => unknown,
  routes: MaybeRefOrGetter<readonly Route[]>,
): void {
  useDeclaration(declareNavigation, () => ({ navigate, routes: toValue(routes) }));
}

/** Adds controls to `setPageState`, and their values to the context. */
export function useAgentPageState(
  controls: MaybeRefOrGetter<readonly PageControl[]>,
  options: PageStateOptions = {},
): void {
  useDeclaration(declareControls, () => ({ ...options, controls: toValue(controls) }));
}

/** A reactive proxy reads through the refs in an object, at any depth. */
function unwrap(data: unknown): unknown {
  return ref(data).value;
}

/** A component that `<KeepAlive>` has put aside counts as unmounted. */
function useDeclaration<Declaration>(
  create: (scope: AgentScope) => Declare<Declaration>,
  read: () => Declaration | undefined,
): void {
  const declare = create(useScope());
  let stop: (() => void) | undefined;
  function start(): void {
    stop ??= watchEffect(() => declare(read()));
  }
  function end(): void {
    stop?.();
    stop = undefined;
    declare(undefined);
  }
  onMounted(start);
  onActivated(start);
  onDeactivated(end);
  onUnmounted(end);
}
