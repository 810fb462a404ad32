import type { Limits } from "../base/limits.js";
import type { Store } from "../turn/store.js";

const DAY = 86_400_000;

export class AllowanceSpent extends Error {
  override name = "AllowanceSpent";
}

/**
 * Runs `work` if today's limits leave room for `texts` more of the account's. They are counted first,
 * so that servers which ask together can't all fit, and are taken back if the work isn't done.
 */
export async function withinAllowance<Result>(
  account: string,
  texts: number,
  { store, limits }: { store: Pick<Store, "count">; limits: Limits },
  work: () => Promise<Result>,
): Promise<Result> {
  const expiresAt = (Math.floor(Date.now() / DAY) + 1) * DAY;
  const settings = [
    { subject: account, setting: "embeddedTextsPerDayPerUser" },
    { subject: "all", setting: "embeddedTextsPerDay" },
  ] as const;
  // As with every counter, the key ends in its subject, by which deleting a user finds theirs.
  const counters = settings
    .map(({ subject, setting }) => ({
      key: `embeddedTexts:${expiresAt}:${subject}`,
      limit: limits[setting],
      setting,
      expiresAt,
    }))
    .filter(({ limit }) => limit > 0);
  if (counters.length === 0) return work();

  const count = (amount: number): Promise<Map<string, number>> =>
    store.count(counters.map(({ setting, ...counter }) => ({ ...counter, amount })));
  const totals = await count(texts);
  try {
    const spent = counters.find(({ key, limit }) => (totals.get(key) ?? 0) > limit);
    if (spent) throw new AllowanceSpent(`limits.${spent.setting} is reached until midnight UTC.`);
    return await work();
  } catch (error) {
    await count(-texts);
    throw error;
  }
}
