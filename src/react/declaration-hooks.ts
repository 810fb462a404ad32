import { type ReactNode, useEffect, useMemo } from "react";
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
 * Offers a function while the component is mounted, unless `fn` is falsy. Nothing needs memoizing.
 * Its `render` returns a React node, or `null` for the standard card, and can't itself use hooks.
 */
export function useAgentFunction<Params = UntypedParams, Result = Untyped>(
  fn: AgentFunction<Params, Result> | false | null | undefined,
  { group }: FunctionOptions = {},
): void {
  useDeclaration(declareFunction, fn ? { fn, group } : undefined);
}

/** Draws the cards of a server tool, as a function's `render` does. Nothing needs memoizing. */
export function useAgentRenderer(name: string, render: (call: CallView) => ReactNode): void {
  useDeclaration(declareRenderer, { name, render });
}

/** Tells the model `data` at each step while the component is mounted. */
export function useAgentContext(key: string, source: ContextSource): void {
  useDeclaration(declareContext, { key, source });
}

/** Offers `navigateToPage`, which answers once the new route has rendered. */
export function useAgentNavigation(
  navigate: (path: string) => unknown,
  routes: readonly Route[],
): void {
  useDeclaration(declareNavigation, { navigate, routes });
}

/** Adds controls to `setPageState`, and their values to the context. */
export function useAgentPageState(
  controls: readonly PageControl[],
  options: PageStateOptions = {},
): void {
  useDeclaration(declareControls, { ...options, controls });
}

function useDeclaration<Declaration>(
  create: (scope: AgentScope) => Declare<Declaration>,
  declaration: Declaration | undefined,
): void {
  const scope = useScope();
  const declare = useMemo(() => create(scope), [create, scope]);
  useEffect(() => declare(declaration));
  useEffect(() => () => declare(undefined), [declare]);
}
