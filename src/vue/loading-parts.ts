import { type App, isVNode, type VNode } from "vue";

interface AsyncWrapper {
  __asyncLoader?: unknown;
  __asyncResolved?: unknown;
}

/**
 * Each `<Suspense>` and async component of the app that is still waiting. Vue has no public way to
 * ask, so this reads the rendered tree.
 */
export function loadingParts(app: App): object[] {
  const loading: object[] = [];
  function visit(node: unknown): void {
    if (!isVNode(node)) return;
    const { component, suspense, children } = node;
    const { __asyncLoader, __asyncResolved } = node.type as AsyncWrapper;
    if (component && __asyncLoader && !__asyncResolved) loading.push(component);
    if (suspense?.pendingBranch) loading.push(suspense);
    visit(component?.subTree ?? suspense?.activeBranch);
    if (Array.isArray(children)) children.forEach(visit);
  }
  visit((app._container as { _vnode?: VNode } | null)?._vnode);
  return loading;
}
