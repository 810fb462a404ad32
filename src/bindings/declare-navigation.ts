import { navigationFunction } from "../client/page/navigation-function.js";
import type { Route } from "../client/page/route.js";
import type { AgentScope, Declare } from "./agent-scope.js";
import { declareFunction } from "./declare-function.js";

export interface DeclaredNavigation {
  navigate(path: string): unknown;
  routes: readonly Route[];
}

export function declareNavigation(scope: AgentScope): Declare<DeclaredNavigation> {
  const declare = declareFunction(scope);
  let latest: DeclaredNavigation | undefined;
  const navigate = (path: string): unknown => latest?.navigate(path);
  return (declared) => {
    if (!declared?.routes.length) return declare(undefined);
    latest = declared;
    declare({ fn: navigationFunction(navigate, declared.routes, scope.watchArrival) });
  };
}
