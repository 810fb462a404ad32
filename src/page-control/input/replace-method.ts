/**
 * Puts `wrap(original)` in a method's place until the signal aborts. If the page has wrapped it
 * again by then, ours stays underneath and only passes calls on.
 */
export function replaceMethod<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  signal: AbortSignal,
  wrap: (original: Owner[Name]) => Owner[Name],
): void {
  const original = owner[name];
  const wrapped = wrap(original);
  function replacement(this: unknown, ...args: unknown[]): unknown {
    return Reflect.apply((signal.aborted ? original : wrapped) as () => unknown, this, args);
  }
  Reflect.set(owner, name, replacement);
  signal.addEventListener("abort", () => {
    if (owner[name] === replacement) Reflect.set(owner, name, original);
  });
}
