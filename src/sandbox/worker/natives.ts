import {
  type Host,
  INTL_FUNCTIONS,
  INTL_METHODS,
  LOCAL_METHODS,
  type NativeName,
  pack,
  URL_PARTS,
  unpack,
} from "../bridge.js";
import { figure } from "../limits.js";

const CACHED_FORMATTERS = 100;
/** Segments are built outside the engine's bounded heap, and are far larger than their text. */
const SEGMENTED_CHARACTERS = 20_000;
const RANDOM_BYTES = 65_536;

type IntlClass = keyof typeof INTL_METHODS;

/** The pure functions of the worker that a script may use. Each name from a script is on a list. */
export function createNatives(): Host["native"] {
  const formatters = new Map<string, object>();

  function formatter(kind: IntlClass, settings: unknown[]): object {
    const key = JSON.stringify([kind, settings]);
    const cached = formatters.get(key);
    if (cached) return cached;
    const made: object = Reflect.construct(
      intlClass(kind),
      settings.map((setting) => setting ?? undefined),
    );
    if (formatters.size >= CACHED_FORMATTERS) formatters.clear();
    if (key.length < 1000) formatters.set(key, made);
    return made;
  }

  const natives: Record<NativeName, (...args: never[]) => unknown> = {
    intl(kind: IntlClass, settings: unknown[], method: string, ...args: unknown[]): unknown {
      const target = formatter(kind, settings);
      if (target instanceof Intl.Segmenter && method === "segment") {
        return segment(target, String(args[0]));
      }
      return invoke(target, listed(method, [...INTL_METHODS[kind], "resolvedOptions"]), args);
    },
    intlFunction: (name: string, arg: unknown) => invoke(Intl, listed(name, INTL_FUNCTIONS), [arg]),
    supportedLocales: (kind: IntlClass, ...args: unknown[]) =>
      invoke(intlClass(kind), "supportedLocalesOf", args),
    localMethod(
      kind: keyof typeof LOCAL_METHODS,
      method: string,
      self: unknown,
      ...args: unknown[]
    ): unknown {
      const methods = LOCAL_METHODS[listed(kind, Object.keys(LOCAL_METHODS))];
      const { prototype } = { BigInt, Date, Number, String }[kind];
      return Reflect.apply(Reflect.get(prototype, listed(method, methods)), self, args);
    },
    localTime: (...args: unknown[]) => Reflect.construct(Date, args).getTime(),
    url(href: string, base?: string, part?: string, value?: string): unknown {
      const url = new URL(href, base);
      if (part !== undefined) Reflect.set(url, listed(part, URL_PARTS), value);
      return Object.fromEntries(URL_PARTS.map((name) => [name, Reflect.get(url, name)]));
    },
    parseQuery: (query: string) => [...new URLSearchParams(query)],
    formatQuery: (pairs: string[][]) => String(new URLSearchParams(pairs)),
    decode(label: string, options: TextDecoderOptions, bytes: number[]): unknown {
      const decoder = new TextDecoder(label, options);
      return { encoding: decoder.encoding, text: decoder.decode(new Uint8Array([...bytes])) };
    },
    atob: (text: string) => atob(text),
    btoa: (text: string) => btoa(text),
    randomUUID,
    randomBytes(count: number): number[] {
      if (Number(count) <= RANDOM_BYTES)
        return [...crypto.getRandomValues(new Uint8Array(Number(count)))];
      throw new RangeError(`getRandomValues fills at most ${figure(RANDOM_BYTES)} bytes.`);
    },
  };
  const names = Object.keys(natives);
  return (name, args) => pack(invoke(natives, listed(name, names), args.map(unpack)));
}

function listed<Name extends string>(name: Name, allowed: readonly string[]): Name {
  if (allowed.includes(name)) return name;
  throw new TypeError(`${name} isn't available in a script.`);
}

function invoke(target: object, method: string, args: unknown[]): unknown {
  return Reflect.apply(Reflect.get(target, method), target, args);
}

function intlClass(kind: IntlClass): new () => object {
  const found = Reflect.get(Intl, listed(kind, Object.keys(INTL_METHODS)));
  if (!found) throw new TypeError(`Intl.${kind} isn't available here.`);
  return found;
}

function segment(segmenter: Intl.Segmenter, text: string): unknown[] {
  if (text.length > SEGMENTED_CHARACTERS) {
    throw new RangeError(
      `Intl.Segmenter takes at most ${figure(SEGMENTED_CHARACTERS)} characters.`,
    );
  }
  return Array.from(segmenter.segment(text), ({ input: _, ...rest }) => rest);
}

/** `crypto.randomUUID` is missing on pages served over plain HTTP. RFC 9562, section 5.4. */
function randomUUID(): string {
  const random = crypto.getRandomValues(new Uint8Array(36));
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place, index: number) => {
    const digit = (random[index] ?? 0) % 16;
    return (place === "x" ? digit : 8 + (digit % 4)).toString(16);
  });
}
