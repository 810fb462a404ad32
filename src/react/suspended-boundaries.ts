// React has no public way to ask whether a fallback is showing, as a Next.js `loading.tsx` is
// while its page streams in. So this reads the tree as React's DevTools do.

import type { Component } from "react";

interface Fiber {
  tag: number;
  memoizedState: unknown;
  stateNode: { current?: Fiber } | null;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  /** React keeps two copies of a fiber, and swaps them at each render. */
  alternate: Fiber | null;
}

const SUSPENSE = 13;
const OFFSCREEN = 22;

/** Both copies of each `<Suspense>` in the component's root that shows its fallback. */
export function suspendedBoundaries(component: Component): object[] {
  let top: Fiber | undefined = Reflect.get(component, "_reactInternals");
  while (top?.return) top = top.return;

  const suspended: Fiber[] = [];
  const unvisited: (Fiber | null | undefined)[] = [top?.stateNode?.current];
  while (unvisited.length > 0) {
    const fiber = unvisited.pop();
    if (!fiber) continue;
    // These two kinds have a state only while they hide their content.
    const hasState = fiber.memoizedState !== null;
    if (fiber.tag === SUSPENSE && hasState) suspended.push(fiber, fiber.alternate ?? fiber);
    const isHidden = fiber.tag === OFFSCREEN && hasState;
    unvisited.push(fiber.sibling, isHidden ? null : fiber.child);
  }
  return suspended;
}
