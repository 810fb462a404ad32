import ipaddr from "ipaddr.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";

/** What a host passes beside the request: the peer's address, or Node's objects as Hono's adapter does. */
export interface Connection {
  address?: string;
  /** For a host that freezes the process between requests: keeps it awake until `work` settles. */
  waitUntil?(work: Promise<unknown>): void;
  incoming?: { socket: { remoteAddress?: string } };
  outgoing?: { destroy(): void };
}

/** Finds the address that a request is counted under. */
export type FindAddress = (
  request: Request,
  connection: Connection | undefined,
) => string | undefined;

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const UNTRUSTED_PROXY =
  "ignored X-Forwarded-For from a peer that isn't a trusted proxy; if it is your proxy, add it to --trust-proxy or trustedProxies, or all visitors share one address's limits";
const NO_ADDRESS =
  "a proxy forwarded a request, but fetch got no address; pass { address }, or visitors can't be limited one by one";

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

/** `X-Forwarded-For` is read from its end, and only as far as trusted proxies wrote it. */
export function clientAddressFinder(
  trustedProxies: readonly string[],
  logger: Logger,
): FindAddress {
  const ranges = trustedProxies.map(parseRange);
  const { warn } = withoutRepeats(logger);
  const isTrusted = (address: Address): boolean =>
    ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));

  function warnIfIgnored(peer: Address | undefined, lastHop: string | undefined): void {
    if (lastHop === undefined) return;
    if (!peer) {
      warn({}, NO_ADDRESS);
      return;
    }
    // A host such as Next.js may have read the header itself, and passed on what it says.
    if (isTrusted(peer) || String(parse(lastHop)) === String(peer)) return;
    // A public peer may be any person who sends the header, so its address stays out of the log.
    const isPublic = peer.range() === "unicast";
    warn({ peer: isPublic ? "a public address" : String(peer) }, UNTRUSTED_PROXY);
  }

  return (request, connection) => {
    let address = parse(connection?.address ?? connection?.incoming?.socket.remoteAddress);
    const hops = request.headers.get("x-forwarded-for")?.split(",") ?? [];
    warnIfIgnored(address, hops.at(-1));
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
