import ipaddr from "ipaddr.js";

/** What a host passes beside the request: the peer's address, or Node's request as Hono's adapter does. */
export interface Connection {
  address?: string;
  incoming?: { socket: { remoteAddress?: string } };
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Proxies may append a port, as in `203.0.113.5:4711` and `[2001:db8::1]:4711`. */
function parse(text: string | undefined): Address | undefined {
  const bare = text?.trim().replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3") ?? "";
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

function parseRange(range: string): [Address, number] {
  const single = parse(range);
  if (single) return [single, single.kind() === "ipv4" ? 32 : 128];
  if (ipaddr.isValidCIDR(range)) return ipaddr.parseCIDR(range);
  throw new TypeError(
    `The trusted proxy "${range}" isn't an IP address or a range such as 10.0.0.0/8.`,
  );
}

/**
 * Returns a function that finds the address that a request is counted under. `X-Forwarded-For` is
 * read from its end, and only as far as trusted proxies wrote it.
 */
export function clientAddressFinder(
  trustedProxies: readonly string[] = [],
): (request: Request, connection: Connection | undefined) => string | undefined {
  const ranges = trustedProxies.map(parseRange);
  const isTrusted = (address: Address): boolean =>
    ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));

  return (request, connection) => {
    let address = parse(connection?.address ?? connection?.incoming?.socket.remoteAddress);
    const hops = ranges[0] ? (request.headers.get("x-forwarded-for")?.split(",") ?? []) : [];
    while (address && isTrusted(address) && hops.length > 0) {
      const hop = parse(hops.pop());
      if (!hop) break;
      address = hop;
    }
    // One IPv6 customer has a whole /64 to pick addresses from.
    return address instanceof ipaddr.IPv6
      ? address.parts.slice(0, 4).join(":")
      : address?.toString();
  };
}
