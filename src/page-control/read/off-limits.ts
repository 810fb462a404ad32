import { selfAndAncestors } from "./flat-tree.js";

export type AgentRule = "hide" | "confirm" | "allow";

/** The chat, the inspector, and any other element whose tag begins with `pagehand-`. */
function isOurTag({ localName }: Element): boolean {
  return localName === "rtc-agent" || localName.startsWith("pagehand-");
}

function ownRule(element: Element): string | undefined {
  return element.getAttribute("data-agent")?.trim().toLowerCase();
}

/** Whether an element puts itself and all inside it off limits. For walks from the top down. */
export function startsOffLimits(element: Element): boolean {
  return isOurTag(element) || ownRule(element) === "hide";
}

/** Whether an element is part of Pagehand's own interface. */
export function isOurs(element: Element): boolean {
  return [...selfAndAncestors(element)].some(isOurTag);
}

/** Whether an element may be neither read nor touched: it is ours, or under `data-agent="hide"`. */
export function isOffLimits(element: Element): boolean {
  return [...selfAndAncestors(element)].some(startsOffLimits);
}

/** The strictest `data-agent` on an element or around it, so that content can't loosen a rule. */
export function agentRuleOf(element: Element): AgentRule | undefined {
  const rules = [...selfAndAncestors(element)].map(ownRule);
  return (["hide", "confirm", "allow"] as const).find((rule) => rules.includes(rule));
}
