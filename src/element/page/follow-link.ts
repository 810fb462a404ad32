import type { Chat } from "../chat.js";

/**
 * A last segment such as `report.pdf`, which the server has and a router doesn't. A dot alone says
 * nothing: `jane.doe`, `acme.com` and `next.js` are what routes take as ids.
 */
const FILE_NAME =
  /\.(pdf|[ct]sv|txt|rtf|json|xml|html?|ics|vcf|eml|(doc|xls|ppt)x?|od[pst]|epub|zip|tar|t?gz|png|jpe?g|gif|webp|svg|mp[34]|wav|webm|mov|dmg|exe|apk)$/i;

/** Takes a press on a reply's link into the app to the app's own router, so that no page is loaded. */
export function followLink(event: MouseEvent, { binding }: Chat): void {
  const navigate = binding.current?.getNavigate();
  const link = (event.target as Element).closest<HTMLAnchorElement>(".markdown a, a[part=source]");
  // A link in an app's own card is the app's to handle.
  const isInReply = link && (event.currentTarget as Element).contains(link);
  if (!navigate || !isInReply || !isPlainPress(event) || !leadsToRoute(link)) return;
  event.preventDefault();
  navigate(link.pathname + link.search + link.hash);
}

/** With a modifier, the user asks the browser for a new tab, a new window or a download. */
function isPlainPress(event: MouseEvent): boolean {
  const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  return event.button === 0 && !isModified && !event.defaultPrevented;
}

function leadsToRoute({ origin, pathname, search, hash }: HTMLAnchorElement): boolean {
  // Without its origin, a path that starts with two slashes would name another host.
  if (origin !== location.origin || pathname.startsWith("//")) return false;
  // The browser follows a fragment of this page without a load, and a hash router hears of it.
  const isFragment = hash !== "" && pathname === location.pathname && search === location.search;
  return !isFragment && !FILE_NAME.test(pathname);
}
