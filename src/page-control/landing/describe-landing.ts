import { isOffLimits } from "../read/off-limits.js";
import { type PageSummary, summarizePage } from "./summarize-page.js";

export interface Landing extends PageSummary {
  /** Why this page may not be the answer to the action. */
  caution?: string;
  /** Only if it is an error. Safari doesn't tell. */
  httpStatus?: number;
  /** The page's first JSON-LD, which WebMCP takes for a form's response. */
  data?: unknown;
}

interface NavigationEntry {
  type?: string;
  responseStatus?: number;
}

const MOST_DATA_CHARACTERS = 4_000;

const CHECK_FIRST =
  "so it may not be the answer to your action. That may have worked all the same: check before you repeat it.";

/** By the type of the navigation. The real answer may have been slow, or an error page with no chat. */
const CAUTIONS: Record<string, string> = {
  back_forward: `This page came by Back or Forward, ${CHECK_FIRST}`,
  reload: `This page came by a reload, ${CHECK_FIRST}`,
};

const OVERTAKEN = `This page came by a later navigation, ${CHECK_FIRST}`;

/** `isRestored` is for a page that Back has taken from the browser's cache, with no new navigation. */
export function describeLanding(
  root: Element,
  { isRestored, wasOvertaken }: { isRestored: boolean; wasOvertaken: boolean },
): Landing {
  const [entry] = performance.getEntriesByType("navigation") as NavigationEntry[];
  const status = entry?.responseStatus ?? 0;
  const type = isRestored ? "back_forward" : (entry?.type ?? "");
  return {
    caution: CAUTIONS[type] ?? (wasOvertaken ? OVERTAKEN : undefined),
    ...summarizePage(root),
    ...(status >= 400 && { httpStatus: status }),
    data: linkedData(root),
  };
}

function linkedData(root: Element): unknown {
  const script = root.querySelector('script[type="application/ld+json"]');
  const json = script?.textContent;
  if (!json || json.length > MOST_DATA_CHARACTERS || isOffLimits(script)) return undefined;
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
