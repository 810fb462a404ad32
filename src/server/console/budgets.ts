import type { Budget } from "../../protocol/console.js";
import { type Limits, resolveLimits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import { type BudgetCounter, Quotas } from "../quotas/quotas.js";
import type { Store } from "../turn/store.js";

/** How many budgets of single tenants the view of all tenants has. */
const MOST_OF_TENANTS = 5;

export interface BudgetDependencies {
  store: Store;
  logger: Logger;
  /**
   * The limits, if they are known to hold for everyone. Otherwise each budget's limit is the one
   * that it was last counted against, and a budget is listed only once it has been used today.
   */
  fixedLimits?: Limits;
}

export interface BudgetQuery {
  tenant?: string;
  /** Asks for those of these tenants' budgets too that are nearest to being spent. */
  tenants: string[];
  /** Asks for this user's own budgets too. */
  owner?: string;
  /** Leaves out the budgets that other tenants spend too. A user's are among them, since a user may be in two. */
  isTenantStaff: boolean;
}

export async function readBudgets(
  { tenant, tenants, owner, isTenantStaff }: BudgetQuery,
  { store, logger, fixedLimits }: BudgetDependencies,
): Promise<Budget[]> {
  // Any limits will do that leave no budget out, such as the visitors' share.
  const limits = fixedLimits ?? resolveLimits({}, { hasSignIn: true });
  const quotas = new Quotas({ store, limits, logger, variesByUser: true });
  const countersOf = (kinds: Budget["of"][], inTenant?: string, account?: string) =>
    quotas
      .for({ tenant: inTenant })
      .listBudgets(account)
      .map((counter) => ({ ...counter, of: subjectOf(counter, inTenant) }))
      .filter(({ of }) => kinds.includes(of));

  const counters = countersOf(["server", "tenant", "visitors"], tenant);
  // Every tenant spends the same one, so it needn't be named.
  if (!isTenantStaff) counters.push(...countersOf(["all-tenants"], ""));
  if (!isTenantStaff && owner) counters.push(...countersOf(["user"], undefined, owner));

  const ofTenants = tenants.flatMap((name) =>
    countersOf(["tenant"], name).map((counter) => ({ ...counter, tenant: name })),
  );

  const stored = await store.records.readBudgets([...counters, ...ofTenants].map(({ key }) => key));
  function toBudget(counter: BudgetCounter & Pick<Budget, "of" | "tenant">): Budget | [] {
    const { key, expiresAt, limit: ownLimit, ...subject } = counter;
    // A visitor's use is counted by address, and a server with fixed limits has no tenants.
    const isKnown =
      fixedLimits && tenant === undefined && ["server", "visitors"].includes(subject.of);
    const limit = isKnown ? ownLimit : stored.get(key)?.limit;
    if (!limit) return [];
    const used = stored.get(key)?.used ?? 0;
    const resetsAt = new Date(expiresAt).toISOString();
    return { ...subject, limit, used, left: Math.max(0, limit - used), resetsAt };
  }

  const mostSpent = ofTenants.flatMap(toBudget).sort((a, b) => b.used / b.limit - a.used / a.limit);
  return [...counters.flatMap(toBudget), ...mostSpent.slice(0, MOST_OF_TENANTS)];
}

function subjectOf({ setting }: BudgetCounter, tenant: string | undefined): Budget["of"] {
  if (setting === "visitorPercent") return "visitors";
  if (setting.endsWith("PerUser")) return "user";
  if (setting.endsWith("AllTenants")) return "all-tenants";
  return tenant === undefined ? "server" : "tenant";
}
