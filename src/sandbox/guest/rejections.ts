export type Watch = <Value>(value: Value) => Value;

/**
 * Finds rejections that nothing handles, which this build of QuickJS doesn't report.
 *
 * Both `await` and `then` read a promise's `constructor`, so a getter there tells that someone
 * listens. That covers the promises given to `watch`, those chained to or combined from any
 * other, and those of async callbacks to `forEach` and `map`.
 */
export function trackRejections(): { watch: Watch; unnoticed: Map<unknown, unknown> } {
  const { then } = Promise.prototype;
  const AsyncFunction = (async () => {}).constructor;
  const unnoticed = new Map<unknown, unknown>();

  function watch<Value>(value: Value): Value {
    if (!(value instanceof Promise) || Object.hasOwn(value, "constructor")) return value;
    const { constructor: type } = value;
    let noticed = false;
    then.call(value, undefined, (reason) => {
      if (!noticed) unnoticed.set(value, reason);
    });
    return Object.defineProperty(value, "constructor", {
      get(): unknown {
        noticed = true;
        unnoticed.delete(value);
        return type;
      },
    });
  }

  function watchResults(method: (...args: unknown[]) => unknown): unknown {
    return function (this: unknown, ...args: unknown[]): unknown {
      return watch(method.apply(this, args));
    };
  }

  function watchCallbacks(owner: object, name: string): void {
    const method = Reflect.get(owner, name);
    Reflect.set(
      owner,
      name,
      function (this: unknown, callback: () => unknown, self: unknown): unknown {
        return method.call(
          this,
          callback instanceof AsyncFunction ? watchResults(callback) : callback,
          self,
        );
      },
    );
  }

  Reflect.set(Promise.prototype, "then", watchResults(then as () => unknown));
  for (const name of ["all", "any", "race", "reject"]) {
    Reflect.set(Promise, name, watchResults(Reflect.get(Promise, name)));
  }
  for (const { prototype } of [Array, Map, Set]) watchCallbacks(prototype, "forEach");
  watchCallbacks(Array.prototype, "map");
  return { watch, unnoticed };
}
