import { type Host, type HostReply, type NativeName, pack, unpack } from "../bridge.js";

export type Native = <Result>(name: NativeName, ...args: unknown[]) => Result;

/** Turns the worker's one function from text to text into the methods of `Host`. */
export function connect(ask: (request: string) => string): { host: Host; native: Native } {
  const { parse, stringify } = JSON;
  const errorTypes = [RangeError, TypeError];

  function request(...message: unknown[]): unknown {
    const reply: HostReply = parse(ask(stringify(message)));
    if (!("error" in reply)) return reply.value;
    const Type = errorTypes.find(({ name }) => name === reply.error.name) ?? Error;
    throw Object.assign(new Type(reply.error.message), { name: reply.error.name });
  }

  const host = new Proxy({} as Host, { get: (_, method) => request.bind(undefined, method) });
  return {
    host,
    native: <Result>(name: NativeName, ...args: unknown[]) =>
      unpack(host.native(name, args.map(pack))) as Result,
  };
}
