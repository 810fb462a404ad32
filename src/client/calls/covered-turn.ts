import type { PageActions } from "../../functions/page-actions.js";
import type { Services } from "../services.js";
import type { Cell } from "../tab/tab-memory.js";

/** The id of the turn whose page actions the user has approved. The tab's next page finds it too. */
function coveredTurn({ memory }: Services): Cell<string> {
  return memory.tabCell("covered-turn");
}

/** Whether the user has already approved these actions, by an answer for the rest of the turn. */
export function isCovered(
  services: Services,
  turnId: string | undefined,
  onPage: PageActions | undefined,
): boolean {
  if (!turnId || !onPage || onPage.alwaysAsks) return false;
  return coveredTurn(services).get() === turnId;
}

/** Approves the turn's later page actions, those that wait already included. */
export function coverTurn(services: Services, turnId: string): void {
  const { approvals } = services;
  coveredTurn(services).set(turnId);
  for (const waiting of approvals.waiting) {
    if (isCovered(services, waiting.turnId, waiting.asked.onPage))
      approvals.answer(waiting.asked.invocationId, { approved: true });
  }
}
