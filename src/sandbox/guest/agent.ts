/** The language looks these up by itself, on anything awaited, printed or serialized. */
const IMPLICIT = ["then", "toJSON"];

/**
 * Makes `rtcAgent`. Every property is a longer path, and calling a path calls that function,
 * known or not. A registered name wins over any meaning that JavaScript gives it.
 */
export function createAgent(
  functions: string[],
  call: (name: string, args: unknown) => Promise<unknown>,
): unknown {
  const registered = new Set(functions);
  const members = new Map<string, Set<string>>();
  for (const name of functions) {
    let path = "";
    for (const key of name.split(".")) {
      members.set(path, (members.get(path) ?? new Set<string>()).add(key));
      path = join(path, key);
    }
  }

  function at(path: string): unknown {
    const has = (key: string | symbol): boolean =>
      typeof key === "string" && members.get(path)?.has(key) === true;
    return new Proxy(() => {}, {
      get(_, key): unknown {
        if (key === Symbol.toPrimitive) return () => join("rtcAgent", path);
        if (typeof key === "symbol") return undefined;
        if (has(key)) return at(join(path, key));
        if (IMPLICIT.includes(key)) return undefined;
        const callable = registered.has(path) || path === "callFunction";
        if (callable && key in Function.prototype) return Reflect.get(Function.prototype, key);
        return at(join(path, key));
      },
      apply(_, __, [first, second]): unknown {
        if (path === "callFunction" && typeof first === "string") return call(first, second);
        if (path === "" || (path === "callFunction" && !registered.has(path))) {
          throw new TypeError(
            'Write rtcAgent.group.name({ ... }) or rtcAgent.callFunction("group.name", { ... }).',
          );
        }
        return call(path, first);
      },
      has: (_, key) => has(key),
      ownKeys: () => [...(members.get(path) ?? [])],
      getOwnPropertyDescriptor: (_, key) =>
        has(key)
          ? { value: at(join(path, String(key))), enumerable: true, configurable: true }
          : undefined,
    });
  }

  return at("");
}

function join(path: string, key: string): string {
  return path && key ? `${path}.${key}` : path || key;
}
